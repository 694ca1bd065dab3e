"""What tests read from a check's result."""


def verdict(result):
    return result.status, result.favours, result.nodes


def skip_reason(result):
    assert result.status == "skipped"
    return result.message
