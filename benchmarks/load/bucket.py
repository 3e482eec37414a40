"""SeaweedFS as the S3 store, on loopback and with its telemetry off."""

import json
import os
import secrets
import signal
from contextlib import ExitStack, suppress
from pathlib import Path

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from benchmarks.load.processes import Service

ENDPOINT = "http://127.0.0.1:8333"


def start_bucket(stack: ExitStack, home: Path) -> dict[str, str]:
    """Returns the settings with which the portal uses it."""
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    key, secret, folder = "evenhand", secrets.token_hex(20), home / "seaweedfs"
    folder.mkdir()
    identity = {"name": key, "actions": ["Admin", "Read", "Write", "List"]}
    identity |= {"credentials": [{"accessKey": key, "secretKey": secret}]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    client = boto3.client(
        "s3",
        "us-east-1",
        endpoint_url=ENDPOINT,
        aws_access_key_id=key,
        aws_secret_access_key=secret,
    )

    def takes_a_file() -> bool:
        with suppress(BotoCoreError, ClientError):
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="uploads")
            return bool(client.put_object(Bucket="uploads", Key="ready", Body=b"ready"))
        return False

    command = [
        *("weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
        *("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=20"),
        *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"),
        *(f"-filer.localSocket={folder}/filer.sock", f"-s3.localSocket={folder}/s3.sock"),
    ]
    log = home / "seaweedfs.log"
    stack.enter_context(
        Service(command, log=log, ready=takes_a_file, stop_with=signal.SIGKILL, cwd=folder)
    )
    return {
        "EVENHAND_S3_BUCKET": "uploads",
        "EVENHAND_S3_ENDPOINT": ENDPOINT,
        "EVENHAND_S3_ACCESS_KEY": key,
        "EVENHAND_S3_SECRET_KEY": secret,
    }
