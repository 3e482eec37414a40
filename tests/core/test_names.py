import pytest

from evenhand.core.names import name_keys


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Dr. Rhea Voss", "Rhea Voss"),
        ("Prof. Dr.-Ing. Rhea Voss", "RHEA VOSS"),
        ("Rhea Voss, Ph.D.", "Rhea Voss MD"),
        ("Rhea Voss, M.D.", "Rhea Voss (she/her)"),
        ("Rhea Voss, Acme Labs", "Rhea Voss"),
        ("Weir, Tomas", "Tomás Weir"),
        ("Weir, Dr. Tomas J.", "Tomas “Tom” Weir Jr."),
        ("van der Berg, Anna", "Anna van der Berg"),
        ("Lena J. Brook", "Lena Brook"),
        ("Lena Jo Brook", "Lena Brook"),
        ("J. Brook", "Brook, J"),
        ("Anne-Marie O’Neil", "Anne Marie O'Neil"),
        ("Nguyen Van An", "An Nguyen Van"),
        ("王 伟", "王伟"),
        ("अनिल शर्मा", "शर्मा, अनिल"),
    ],
)
def test_two_ways_of_writing_a_name_share_a_key(one, other):
    assert name_keys(one) & name_keys(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Rhea", "Rhea"),
        ("Dr. Voss", "Dr. Voss"),
        ("Dr. Rhea Voss", "Dr. Ines Voss"),
        ("Lena J. Brook", "Lena J. Weir"),
        ("van der Berg, Anna", "van der Berg, Piet"),
        ("Judge 1", "Judge 2"),
        ("", ", ."),
    ],
)
def test_different_or_partial_names_share_none(one, other):
    assert not name_keys(one) & name_keys(other)
