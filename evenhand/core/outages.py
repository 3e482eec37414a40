"""Tells an outage of the database, disk or store from a fault in the program."""

import errno

from botocore import exceptions as s3
from django.db import InterfaceError, OperationalError


def find_outage(error: BaseException | None) -> BaseException | None:
    """Return the error, or the one of its causes, that is an outage for the operator to mend."""
    while error and not _is_outage(error):
        error = error.__cause__ or error.__context__
    return error


def _is_outage(error: BaseException) -> bool:
    match error:
        case OperationalError() | InterfaceError() | s3.ConnectionError() | s3.HTTPClientError():
            return True
        case s3.ClientError():
            return error.response["Error"].get("Code") not in ("404", "NoSuchKey")
        case OSError():
            return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO, errno.EACCES)
    return False
