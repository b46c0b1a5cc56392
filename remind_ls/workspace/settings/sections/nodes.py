"""Settings for compiling nodes, their heat, and replies about them."""

from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting


class Budgets(Section):
    search: int | None = setting(None, values.count, "Tokens in a `search` reply.")
    fetch: int | None = setting(None, values.count, "Tokens in a `fetch` reply.")
    fetch_batch: int | None = setting(None, values.count, "Tokens in a `fetchBatch` reply.")
    tree: int = setting(10_000, values.count, "Tokens in a `MemoryTree` reply.")
    related: int = setting(1000, values.count, "Tokens in a `related` reply.")


class Compile(Section):
    max_file_size: int = setting("20MB", values.size, "A larger note is skipped.")
    max_parallelism: int | None = setting(None, values.count, "Parsing processes; else one for each core.")
    wall_clock_timeout: float | None = setting(
        None, values.interval, "The `compile` command stops after this long. The next one carries on."
    )
    follow_symlinks: bool = setting(False, values.boolean, "Follow links that lead out of the root.", "user")


class Temperature(Section):
    enabled: bool = setting(True, values.boolean, "Off stops cooling, hints and notices. Reads still warm.")
    cold_after_days: int = setting(90, values.count, "A note is cold once it was not read or edited for so long.")
    reading_time: float = setting("20s", values.duration, "A note that is in view this long counts as read.")
    tick_interval: float = setting("5m", values.interval, "How often a server moves the clock.")
    decay_rate: float = setting(0.05, values.rate, "Temperature is multiplied by exp(-rate × hours).")
    access_boost: float = setting(0.15, values.fraction, "What one use adds.")
    hot_threshold: float = setting(0.5, values.fraction, "Hot from here up. Must exceed `cold_threshold`.")
    cold_threshold: float = setting(0.1, values.fraction, "Cold below this.")
    notify_threshold: float = setting(0.1, values.fraction, "A cold block is announced once below this.")
    summarize_rebound: float = setting(0.5, values.fraction, "The temperature after `summarize` or `keepWarm`.")
    cold_notify_limit: int = setting(50, values.count, "Blocks in one notice.")
    cold_notify_ttl: float = setting("1h", values.duration, "Read for remindb's sake; notices do not repeat.")


class Rescan(Section):
    enabled: bool = setting(True, values.boolean, "Also look for changes that the file watcher missed.")
    interval: float = setting("30s", values.interval, "How often; less often where a scan is slow.")
    settle: float = setting("500ms", values.duration, "The longest wait for a burst of changes to end.")
