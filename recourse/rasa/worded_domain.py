"""The domain that Rasa is trained on, so that it speaks, and its actions check, the same words."""

from __future__ import annotations

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from recourse.engine.domain import Domain
from recourse.project import read_yaml
from recourse.settings import Settings


@dataclass(frozen=True)
class WordedDomain:
    """`changes` is a digest of the sentences that differ from ours, and empty if none does."""

    folder: Path
    changes: str = ""


@contextmanager
def worded_domain(settings: Settings, root: Path) -> Iterator[WordedDomain]:
    source = root / "domain"
    if not (settings.wording or settings.american):
        yield WordedDomain(source)
        return
    ours = Domain.load(source)
    responses = ours.worded(settings).responses
    changed = {name: said for name, said in responses.items() if said != ours.responses[name]}
    with tempfile.TemporaryDirectory(prefix="recourse-domain-") as folder:
        for path in source.rglob("*.yml"):
            content, copy = read_yaml(path), Path(folder, path.relative_to(source))
            if "responses" in content:
                content["responses"] = {name: responses[name] for name in content["responses"]}
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(yaml.safe_dump(content, allow_unicode=True, sort_keys=False), "utf-8")
        digest = hashlib.sha256(json.dumps(changed, sort_keys=True).encode()).hexdigest()
        yield WordedDomain(Path(folder), digest if changed else "")
