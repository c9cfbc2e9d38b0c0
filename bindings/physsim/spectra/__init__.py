"""The levels of a shape, with no grid."""

__all__: list[str] = []
