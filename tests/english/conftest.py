from tests.support.personal import personal  # noqa: F401
