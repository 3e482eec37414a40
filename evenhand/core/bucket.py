"""Uploads in an S3-compatible store, which several instances can share."""

from typing import Any

from botocore.config import Config
from storages.backends.s3 import S3Storage


class BucketStorage(S3Storage):
    def get_default_settings(self) -> dict[str, Any]:
        config = Config(
            # By default a store that has gone away would hold each request for five minutes.
            connect_timeout=3,
            read_timeout=15,
            retries={"total_max_attempts": 2},
            # Many stores refuse the checksums that boto3 otherwise adds for Amazon's.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        return {**super().get_default_settings(), "client_config": config}
