"""Small git repositories, and 3D floors, for tests of what changed."""

import os
import subprocess


def git(folder, *arguments):
    settings = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    settings |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    who = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    command = ["git", *who, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=settings, check=True, capture_output=True)
    return done.stdout.decode().strip()


def commit(folder):
    """Commits all that is in a folder, which becomes a repository if it is none."""
    if not (folder / ".git").exists():
        git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "-m", "Save")


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def edit(folder, old, new):
    path = folder / "gamespace.toml"
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def strips(*spans):
    """An OBJ navmesh, y up, of quads given as (x0, x1, z0, z1, y at x0, y at x1)."""
    lines = []
    for at, (x0, x1, z0, z1, y0, y1) in enumerate(spans):
        lines += [
            f"v {x0} {y0} {z0}",
            f"v {x0} {y0} {z1}",
            f"v {x1} {y1} {z1}",
            f"v {x1} {y1} {z0}",
        ]
        lines.append("f " + " ".join(str(4 * at + corner) for corner in (1, 2, 3, 4)))
    return "\n".join(lines) + "\n"
