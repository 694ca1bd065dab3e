#!/usr/bin/env bash
# The action's main step: fetches the commit to compare with, and runs gamespace diff.
# MAPS, SINCE and OPTIONS are the action's inputs. PUSHED_FROM is where a pushed branch was before.
set -euo pipefail

# Prints the id of a commit, which is fetched if this clone lacks it.
obtain() {
    git rev-parse --verify --quiet --end-of-options "$1^{commit}" && return
    local depth=
    [[ $(git rev-parse --is-shallow-repository) == true ]] && depth=--depth=1
    git fetch --quiet --no-recurse-submodules $depth --end-of-options origin "$1" &&
        git rev-parse --verify "FETCH_HEAD^{commit}"
}

# Fetches what a commit keeps outside itself: its large files, and its submodules' commits.
# What cannot be had is passed over, since gamespace names it if a map needs it.
complete() {
    if git grep --quiet filter=lfs "$1" -- '*.gitattributes'; then
        git lfs fetch origin "$1" >&2 || true
    fi
    git ls-tree -r -d -z "$1" | while read -r -d '' _ type id folder; do
        if [[ $type == commit && -e $folder/.git ]]; then
            (cd "./$folder" && obtain "$id" >/dev/null && complete "$id") </dev/null || true
        fi
    done
}

base() {
    if [[ ${SINCE:-} ]]; then
        obtain "$SINCE"
        return
    fi
    # A new branch was pushed from nowhere, which is all zeros. A forced push may have lost it.
    [[ ${PUSHED_FROM:-} =~ [^0] ]] && obtain "$PUSHED_FROM" && return
    # A pull request is checked out as a merge, whose first parent is its base. A shallow clone
    # hides the parents from every command but this.
    local parent
    parent=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
    if [[ $parent ]]; then
        obtain "$parent"
    else # a first commit is compared with an empty one, so all its maps are new
        git -c user.name=gamespace -c user.email= commit-tree -m Empty "$(git mktree </dev/null)"
    fi
}

since=$(base) || { echo "::error::gamespace cannot fetch the commit to compare with"; exit 2; }
complete "$since"
if git submodule status --recursive 2>/dev/null | grep '^-' >/dev/null; then
    echo "::warning::Maps in submodules are not checked; give actions/checkout submodules: recursive"
fi

arguments=(--since "$since" --format github --summary "$GITHUB_STEP_SUMMARY")
set -f # the options are split into words, and are no patterns
arguments+=(${OPTIONS:-} --)
while read -r map; do
    if [[ $map ]]; then arguments+=("$map"); fi
done <<<"${MAPS:-}"
gamespace diff "${arguments[@]}"
