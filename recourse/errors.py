"""The errors that Recourse raises on purpose. Each message names its cause and is safe to show."""


class RecourseError(Exception):
    pass


class SettingsError(RecourseError):
    pass


class ProjectError(RecourseError):
    """The flows, domain or constraints are wrong, or use what the built-in engine lacks."""


class HelpPageError(RecourseError):
    """The help page cannot be imported as it stands."""


class ServiceUnavailable(RecourseError):
    """The case service gave no usable answer to a read."""


class StoreUnavailable(RecourseError):
    """A database is locked, full or gone."""


class CommitUnknown(StoreUnavailable):
    """The connection broke during a commit, which may therefore have happened."""


class MessageRefused(RecourseError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
