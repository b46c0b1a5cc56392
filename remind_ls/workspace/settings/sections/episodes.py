"""Settings for episodes, concepts and ingest."""

from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting


class Decay(Section):
    enabled: bool = setting(True, values.boolean, "Let concepts that `recall` does not return fade.")
    decay_interval: int = setting(20, values.count, "They fade once in this many recalls.")
    decay_rate: float = setting(0.1, values.fraction, "By this much.")


class EpisodeSettings(Section):
    decay: Decay
    auto_consolidate: bool = setting(True, values.boolean, "Consolidate after `ingest`, and while a server is idle.")
    consolidation_threshold: int = setting(5, values.count, "An idle server waits for this many pending episodes.")
    consolidation_concepts_per_pass: int = setting(64, values.count, "The most concepts that a model is shown at once.")
    ingest_buffer_size: int = setting(4000, values.count, "The characters that `ingest` collects before it reads them.")
    ingest_min_density: float = setting(0.4, values.fraction, "Text that says less than this yields no episode.")
    recall_budget: int = setting(2000, values.count, "The tokens of a `recall` that names no budget.")
