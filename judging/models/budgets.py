from decimal import Decimal
from typing import Any

from django.core.validators import MinValueValidator
from django.db import models
from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _

from events.models import Prize
from submissions.models import Question

MONEY: dict[str, Any] = {"max_digits": 14, "decimal_places": 2}
CENT = Decimal("0.01")


def money_in_words(amount: Decimal, currency: str = "") -> str:
    figure = number_format(amount, decimal_pos=2 if amount % 1 else 0, force_grouping=True)
    return f"{figure}\N{NO-BREAK SPACE}{currency}".strip()


class Budget(models.Model):
    """Makes a prize a sum of money, spent down the ranking by what each entry asks for."""

    prize = models.OneToOneField(Prize, models.CASCADE, related_name="budget")
    question = models.ForeignKey(
        Question, models.PROTECT, verbose_name=_("the question that asks for the amount")
    )
    total = models.DecimalField(_("total"), validators=[MinValueValidator(CENT)], **MONEY)
    currency = models.CharField(
        _("currency"), max_length=10, blank=True, help_text=_("Such as EUR.")
    )

    class Meta:
        verbose_name = _("budget")
        default_related_name = "budgets"
        default_permissions = ()

    def __str__(self) -> str:
        return self.in_words(self.total)

    def in_words(self, amount: Decimal) -> str:
        return money_in_words(amount, self.currency)
