"""The error and the warning that itemfair addresses to its users."""


class ItemfairError(ValueError):
    """A problem that the user can put right. The message names the cause and the remedy."""


class ItemfairWarning(UserWarning):
    """A result that stands, but needs care in reading."""
