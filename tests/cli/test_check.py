import pytest

from tests.support.commands import BASES, TWO_ROOMS, duel, refusal, run, strict_json
from tests.support.maps import box, node

PROFILES = {"walk": {"speed": 10}, "ride": {"speed": 20}}


def checks(*arguments):
    (only_map,) = strict_json(run("check", *arguments, "--format", "json").stdout)["maps"]
    return only_map["checks"]


def test_a_fair_map_exits_0_and_says_what_would_enable_skipped_checks(maps):
    result = run("check", duel(maps, name="Arena"), "--verbose")
    assert result.exit_code == 0
    assert result.stdout.startswith("Arena")
    assert "PASS resource_access" in result.stdout
    assert 'SKIPPED gank_paths: needs 2 nodes with tags = ["front"]' in result.stdout


def test_a_failure_exits_1_and_says_who_how_much_and_why_in_seconds(maps):
    result = run("check", duel(maps, gold=60, movement={"walk": {"speed": 10}}), "--verbose")
    assert result.exit_code == 1
    # Red walks 30 and blue 50: (1/30 - 1/50) / (1/30) = 40%.
    assert "FAIL resource_access: red's access is 40% better than blue's" in result.stdout
    assert "gold 6 3.0 s 5.0 s 100%" in " ".join(result.stdout.split())


def test_an_accepted_failure_exits_0_and_shows_its_reason(maps):
    accept = {"resource_access": {"accept": [{"gap": 0.41, "reason": "red attacks"}]}}
    result = run("check", duel(maps, gold=60, checks=accept), "--only", "resource_access")
    assert result.exit_code == 0
    assert "ACCEPTED resource_access" in result.stdout
    assert "red attacks" in result.stdout


def test_json_has_the_documented_fields(maps):
    folder = duel(maps, gold=60, name="Arena")
    result = run("check", folder, "--format", "json", "--only", "resource_access")
    document = strict_json(result.stdout)
    (found,) = document["maps"]
    assert (result.exit_code, document["format"]) == (1, 1)
    assert (found["name"], found["path"], found["passed"]) == ("Arena", str(folder), False)
    expected = {
        "id": "resource_access",
        "movement": "walk",
        "status": "fail",
        "values": pytest.approx({"blue": 6 / 50, "red": 6 / 30}),
        "gap": pytest.approx(0.4),
        "tolerance": 0.03,
        "favours": "red",
        "nodes": ["gold"],
        "message": "red's access is 40% better than blue's: red is 20 units nearer to gold than "
        "blue is (30 against 50), so gold is off-centre (tolerance 3%)",
        "seconds": 20,
    }
    assert {key: found["checks"][0][key] for key in expected} == expected


def test_json_stays_strict_where_there_is_no_way(maps):
    found = {one["id"]: one for one in checks(duel(maps, gold=70, areas=[box(45, 0, 55, 60)]))}
    assert found["connected"]["status"] == "fail"
    assert found["resource_access"]["values"] == pytest.approx({"blue": 0, "red": 6 / 20})
    assert (found["gank_paths"]["status"], found["gank_paths"]["gap"]) == ("skipped", None)


def test_one_unfair_map_among_several_exits_1(maps):
    assert run("check", duel(maps, gold=60), duel(maps)).exit_code == 1


def test_one_broken_map_exits_2_and_the_others_are_still_checked(maps):
    folders = duel(maps, name="First"), duel(maps, snap=-1), duel(maps, gold=60, name="Last")
    result = run("check", *folders)
    assert result.exit_code == 2
    assert "First" in result.stdout
    assert "Last" in result.stdout
    assert f"{folders[1] / 'gamespace.toml'}: snap = -1 must be at least 0" in result.stderr

    result = run("check", *folders, "--format", "json")
    found = strict_json(result.stdout)["maps"]
    assert (result.exit_code, [one["passed"] for one in found]) == (2, [True, False, False])
    assert found[1]["errors"] == ["snap = -1 must be at least 0"]


def test_only_and_movement_choose_what_runs(maps):
    def ran(*options):
        return [(one["id"], one["movement"]) for one in checks(folder, *options)]

    folder = duel(maps, movement=PROFILES)
    assert ran("--only", "connected") == [("connected", "walk"), ("connected", "ride")]
    both = [("connected", "ride"), ("resource_access", "ride")]
    assert ran("--only", "connected,resource_access", "--movement", "ride") == both
    assert ran("--only", "connected", "--only", "resource_access", "--movement", "ride") == both


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--only", "conected"), '"conected" is not a check; did you mean "connected"?'),
        (("--only", "gank_paths"), "checks.gank_paths cannot run: needs 2 nodes"),
        (("--movement", "fly"), '"fly" is not a movement profile; choose from walk'),
        (("--format", "yaml"), "'yaml' is not one of"),
    ],
)
def test_a_wrong_option_exits_2(maps, options, words):
    assert words in refusal("check", duel(maps), *options)


def test_a_node_that_moved_is_mentioned(maps):
    folder = maps.write(TWO_ROOMS, nodes=BASES | {"ledge": node(42, 5)})
    note = "note: moved onto the floor: ledge by 2"
    assert note in run("check", folder, "--only", "connected").stdout
    assert note in run("route", folder, "west", "ledge").stderr
    assert note in run("distances", folder).stderr
