"""Reads files from a commit. Only objects are read: never the index, and no filter or hook runs."""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gamespace.errors import MapError
from gamespace.phrases import listed

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"
_MOST_LINKS = 40
_POINTER = re.compile(rb"version https://git-lfs\S+\s.*?oid sha256:([0-9a-f]{64})\s", re.S)

# Inside a hook these describe the hook's own folder, and would mislead git in any other.
_OF_THE_CALLER = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


class GitError(Exception):
    """What git said, or why it could not be run."""


class NotFetched(Exception):
    """A file's content is kept outside the commit, and is not on this machine."""


def git(folder: Path, *arguments: str) -> bytes:
    """Runs git in a folder and returns its output. Raises GitError if it fails."""
    settings = {name: value for name, value in os.environ.items() if name not in _OF_THE_CALLER}
    command = ["git", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, env=settings, stdin=subprocess.DEVNULL)
    except FileNotFoundError:
        raise GitError("git is not installed") from None
    if done.returncode:
        raise GitError(" ".join(os.fsdecode(done.stderr).removeprefix("fatal: ").split()))
    return done.stdout


def _answer(folder: Path, *arguments: str) -> str:
    """One line of output, or nothing if git declines."""
    try:
        return os.fsdecode(git(folder, *arguments)).rstrip("\n")
    except GitError:
        return ""


def root_of(folder: Path) -> Path:
    """The top folder of the repository whose revisions are meant. Raises GitError outside one.

    For a folder in a submodule that is the outer repository, which pins the submodule's commit,
    unless the working folder is itself in the submodule.
    """
    root = Path(os.fsdecode(git(folder, "rev-parse", "--show-toplevel")).rstrip("\n")).resolve()
    if Path.cwd().resolve().is_relative_to(root):
        return root
    outer = _answer(root, "rev-parse", "--show-superproject-working-tree")
    return root_of(Path(outer)) if outer else root


def on_disk_below(folder: Path, endings: Sequence[str], holding: str) -> Iterator[Path]:
    """As `Commit.below`, but of the files that are there now, whether git tracks them or not."""
    patterns = [f":(icase)*{ending}" for ending in endings]
    found = _answer(
        folder, "grep", "--no-index", "--no-full-name", "-lzF", "-e", holding, "--", *patterns
    )
    return (folder / name for name in found.split("\0") if name)


def _advice_on_unknown_revision(root: Path) -> str:
    if not _answer(root, "rev-list", "-1", "--all"):
        return "nothing has been committed yet, so commit the map first"
    if _answer(root, "rev-parse", "--is-shallow-repository") == "true":
        return (
            "this clone is shallow, so run git fetch --unshallow, "
            "or raise fetch-depth for actions/checkout"
        )
    advice = "check its spelling, or fetch it"
    branches = _answer(root, "rev-parse", "--symbolic", "--branches").split()
    return f"{advice} (branches here: {listed(branches)})" if branches else advice


@dataclass(frozen=True)
class Entry:
    """A file, link, folder or submodule in a commit, as git lists it."""

    repository: Path
    mode: str
    id: str

    @property
    def is_folder(self) -> bool:
        return self.mode in (_FOLDER, _SUBMODULE)


class Commit:
    """A repository at one revision. Only the folders that are asked about are ever listed."""

    def __init__(self, path: Path, revision: str) -> None:
        """`path` is a file in the repository, and the one that errors name."""
        try:
            self.root = root_of(path.parent)
        except GitError as error:
            raise MapError(path, f"--since needs a git repository: {error}") from None
        if revision.startswith("-") or not revision:
            raise MapError(path, f'--since "{revision}" is not a revision; give one such as HEAD')
        named = _answer(self.root, "rev-parse", "--verify", "--quiet", revision)
        self.id = named and _answer(self.root, "rev-parse", "--verify", "-q", f"{named}^{{commit}}")
        self._listings: dict[tuple[str, ...], dict[str, Entry]] = {}
        if self.id.isalnum():
            return
        if revision != "HEAD":
            advice = _advice_on_unknown_revision(self.root)
            raise MapError(path, f'--since "{revision}" is no commit in this repository; {advice}')
        self._listings[()] = {}  # the first commit is yet to be made

    def find(self, path: Path) -> Entry | Path | None:
        """What was at an absolute path, through any links. A path if that is outside the tree."""
        for _ in range(_MOST_LINKS):
            if not path.is_relative_to(self.root):
                return path if os.path.exists(path) else None  # noqa: PTH110, any text may come
            parts, entry = path.relative_to(self.root).parts, Entry(self.root, _FOLDER, self.id)
            for depth, name in enumerate(parts):
                inner = self._named(parts[:depth], entry, name) if entry.is_folder else None
                if inner is None:
                    return None
                if (entry := inner).mode == _LINK:
                    target = os.fsdecode(git(entry.repository, "cat-file", "blob", entry.id))
                    whole = self.root.joinpath(*parts[:depth], target, *parts[depth + 1 :])
                    path = Path(os.path.normpath(whole))
                    break
            else:
                return entry
        return None

    def has(self, path: Path) -> bool:
        return self.find(path) is not None

    def content(self, path: Path) -> bytes | None:
        """What a file of the repository held, if there was one."""
        entry = self.find(path)
        return self.read(entry, path) if isinstance(entry, Entry) else None

    def names_in(self, folder: Path) -> list[str]:
        entry = self.find(folder)
        if not (isinstance(entry, Entry) and entry.is_folder):
            return []
        return list(self._listing(folder.relative_to(self.root).parts, entry))

    def below(self, folder: Path, endings: Sequence[str], holding: str = "") -> Iterator[Path]:
        """The files under a folder that have one of some endings, and hold a text."""
        top, commit = self._repository_of(folder)
        patterns = [f":(top,icase){_literal(folder, top)}*{ending}" for ending in endings]
        found = _answer(top, "grep", "-lzF", "-e", holding, commit, "--", *patterns)
        return (top / name.partition(":")[2] for name in found.split("\0") if name)

    def read(self, entry: Entry, path: Path) -> bytes:
        """A file's content. One in Git LFS comes from its store, or from `path` if unchanged."""
        content = _if_still_there(entry, path)
        if content is None:
            content = git(entry.repository, "cat-file", "blob", entry.id)
        if not (pointer := _POINTER.match(content[:1024])):
            return content
        digest = pointer[1].decode()
        store = Path(
            entry.repository,
            _answer(entry.repository, "rev-parse", "--git-common-dir"),
            _answer(entry.repository, "config", "--path", "lfs.storage") or "lfs",
        )
        for copy in (store / "objects" / digest[:2] / digest[2:4] / digest, path):
            if copy.is_file():
                content = copy.read_bytes()
                if hashlib.sha256(content).hexdigest() == digest:
                    return content
        raise NotFetched(
            f"is in Git LFS, and not on this machine; run git lfs fetch origin {self.id}"
        )

    def _repository_of(self, folder: Path) -> tuple[Path, str]:
        """The innermost repository or submodule that holds a folder, and its commit."""
        for one in (one for one in (folder, *folder.parents) if one.is_relative_to(self.root)):
            if isinstance(entry := self.find(one), Entry) and entry.mode == _SUBMODULE:
                return one, entry.id
        return self.root, self.id

    def _named(self, parts: tuple[str, ...], folder: Entry, name: str) -> Entry | None:
        listing = self._listing(parts, folder)
        if name in listing:
            return listing[name]
        # Windows and macOS open a file under any case of its name.
        return next((one for key, one in listing.items() if key.lower() == name.lower()), None)

    def _listing(self, parts: tuple[str, ...], folder: Entry) -> dict[str, Entry]:
        if parts not in self._listings:
            is_submodule = folder.mode == _SUBMODULE
            repository = self.root.joinpath(*parts) if is_submodule else folder.repository
            try:
                lines = os.fsdecode(git(repository, "ls-tree", "-z", "--full-tree", folder.id))
            except GitError:
                if not is_submodule:
                    raise
                advice = f"fetch {folder.id} in {'/'.join(parts)}"
                raise NotFetched(f"is in a submodule that lacks that commit; {advice}") from None
            found = re.findall(r"(\d+) \w+ (\w+)\t([^\0]*)\0", lines)
            self._listings[parts] = {name: Entry(repository, mode, id) for mode, id, name in found}
        return self._listings[parts]


def _if_still_there(entry: Entry, path: Path) -> bytes | None:
    """The working copy's content if git would give it the entry's id, which saves a process."""
    if not os.path.isfile(path):  # noqa: PTH113, any text may come
        return None
    content = path.read_bytes()
    digest = hashlib.new("sha1" if len(entry.id) == 40 else "sha256", b"blob %d\0" % len(content))
    digest.update(content)
    return content if digest.hexdigest() == entry.id else None


def _literal(folder: Path, root: Path) -> str:
    """A folder as the start of a pattern."""
    return "".join(
        re.sub(r"([][*?\\])", r"\\\1", part) + "/" for part in folder.relative_to(root).parts
    )
