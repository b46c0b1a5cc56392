import random

import pytest

from remind_ls.search.bearing import bears_on, may_answer
from remind_ls.search.subjects import likeness, may_continue
from tests.support.remembered import PIECES


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Use SQLite for the response cache", "We moved the response cache to Redis"),
        ("We moved the response cache to Redis", "The response cache now lives in Postgres"),
        ("Payments go through Stripe", "Switched payments from Stripe to Adyen because of the fees"),
        ("Use tabs for indentation", "Use spaces for indentation"),
        ("Dark mode is enabled by default", "Dark mode is no longer enabled by default"),
        ("Das Zahlungsziel beträgt 30 Tage", "Wir haben das Zahlungsziel auf 14 Tage verkürzt"),
        ("Очередь задач хранится в RabbitMQ", "Очередь задач перенесли в Kafka"),
        ("响应缓存使用SQLite", "我们把响应缓存迁移到了Redis"),
        ("セッションの有効期限は60分です", "セッションの有効期限を15分に短縮しました"),
        ("캐시 만료 시간은 10분이다", "캐시 만료 시간을 30분으로 늘렸다"),
    ],
)
def test_a_swapped_value_keeps_the_subject(earlier, later):
    assert likeness(earlier, later, "english") > 0


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("The response cache lives in Postgres", "The response cache TTL is 300 seconds"),
        ("The staging database runs Postgres 15", "The production database runs Postgres 16"),
        ("The timeout is 30 seconds in staging", "The timeout is 60 seconds in production"),
        ("Use Redis for sessions", "Use Redis for queues"),
        ("Always run lint before pushing", "Always run mypy before pushing"),
        ("Do not commit secrets to the repository", "Do not commit lockfiles to the repository"),
        ("Added Redis to the base image", "Added Postgres to the base image"),
        ("src/api.py is generated from the schema", "src/models.py is generated from the schema"),
        ("Issue 12 was caused by a stale cache", "Issue 15 was caused by a race"),
        ("Sowed row 1 with variety 1", "Sowed row 2 with variety 2"),
        ("User likes coffee", "User likes hiking"),
        ("Store 114 is left out of training because its tills count twice", "Store 87 opened in 2021"),
        ("VAT is calculated by Avalara", "Avalara was down for an hour and Omar reran the batch"),
        ("Chen's supervisor is Professor Adeyemi", "Chen passed the qualifying exam in June"),
        ("Background jobs use Dramatiq on Redis", "Background jobs must be idempotent"),
        ("Frost hit the north bed", "Frost hit the south bed"),
        ("Redis shard 1 holds the sessions of region 1", "Redis shard 2 holds the sessions of region 2"),
        ("Die Rückgabefrist beträgt 14 Tage", "Die Lieferzeit beträgt 3 Tage"),
        ("测试环境的数据库是Postgres 13", "生产环境的数据库是Postgres 15"),
    ],
)
def test_facts_that_share_a_topic_stay_apart(earlier, later):
    assert likeness(earlier, later, "english") <= 0


def test_one_of_three_keywords_bears_on_nothing():
    for text in ("The default branch is main", "Log files rotate daily", "The isolation level is serializable"):
        assert not may_answer("default log level", text, "english")
        assert not may_answer("what is the default log level?", text, "english")
    assert bears_on("default log level", "The log level is info", "english")
    assert bears_on("默认日志级别", "日志级别是info", "english") and not may_answer(
        "默认日志级别", "默认分支是main", "english"
    )
    assert may_answer("which payment provider do we use", "Payments go through Stripe", "english")


def test_any_text_can_be_compared():
    chance = random.Random(1)
    pieces = (*PIECES, "the ", "Cache ", "moved ", "is ", "300 ", "缓存", "は", "캐시는 ", "ข้าว", "l'", "$", ". ")
    for _ in range(2000):
        one, other = ("".join(chance.choices(pieces, k=chance.randrange(8))) for _ in range(2))
        score = likeness(one, other, "english")
        assert -1 <= score <= 1 and (score <= 0 or may_continue(one, other, "english"))
        assert may_answer(one, other, "english") or not bears_on(one, other, "english")
