"""What a compile tells its caller."""

from dataclasses import dataclass, field

from remind_ls.workspace.listener import ScanProblem


@dataclass
class CompileResult:
    snapshot_id: int | None = None
    read: int = 0
    problems: list[ScanProblem] = field(default_factory=list)
    declined: dict[str, str] = field(default_factory=dict)
    """The files in other formats that are known by name only, each with the reason."""
