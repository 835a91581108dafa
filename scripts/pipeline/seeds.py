"""Seeds that follow from what a thing is, so that no result depends on cores, batches or order."""

import hashlib
import json
from typing import Any


def derive_seed(*identity: Any) -> int:
    """A 63-bit seed from the base seed and whatever else names the draw."""
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).digest()
    return int.from_bytes(digest[:8], "little") >> 1
