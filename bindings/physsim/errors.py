"""The exceptions of physsim."""

__all__ = [
    "ArgumentError",
    "BusyError",
    "CallbackError",
    "CheckpointError",
    "Error",
    "LibraryError",
    "LimitError",
    "NumericalError",
    "ODEintWarning",
    "OutOfMemoryError",
    "TraceError",
    "UnsupportedError",
]


class Error(Exception):
    """The base class of every exception of the package.

    Attributes:
        status: The name of the C status, such as "PS_EINVAL", or None if C did not report it.
    """

    status: str | None = None


class ArgumentError(Error, ValueError):
    """An argument is wrong, or the object is closed or not set up for the call."""


class LimitError(ArgumentError):
    """A size is beyond a documented limit."""


class TraceError(ArgumentError):
    """`compile=True` cannot turn a function into a formula."""


class OutOfMemoryError(Error, MemoryError):
    """Memory ran out."""


class UnsupportedError(Error, NotImplementedError):
    """The C library was built without the package that the call needs."""


class BusyError(Error, RuntimeError):
    """The object was used from its own callback, or from two threads at once."""


class CallbackError(Error):
    """A callback returned NaN or a failure. Its own exceptions reach the caller unchanged."""


class CheckpointError(Error, ValueError):
    """A checkpoint is truncated, damaged, from a later release, or from another set-up."""


class NumericalError(Error, ArithmeticError):
    """The computation overflowed, did not converge, or reached its limit on steps."""


class LibraryError(Error, ImportError):
    """The C library is missing, or its version does not suit this package."""


class ODEintWarning(Warning):
    """The integration in `odeint` failed. Like scipy's, it warns instead of raising."""


_CLASSES: dict[str, type[Error]] = {
    "PS_EINVAL": ArgumentError,
    "PS_ELIMIT": LimitError,
    "PS_ENOMEM": OutOfMemoryError,
    "PS_ENOTSUP": UnsupportedError,
    "PS_EBUSY": BusyError,
    "PS_ECALLBACK": CallbackError,
    "PS_ECHECKPOINT": CheckpointError,
    "PS_EOVERFLOW": NumericalError,
    "PS_ESINGULAR": NumericalError,
    "PS_ECONVERGE": NumericalError,
    "PS_ESTEPSIZE": NumericalError,
    "PS_ESTEPLIMIT": NumericalError,
    "PS_ETOLERANCE": NumericalError,
}


def _from_status(status: str, message: str) -> Error:
    error = _CLASSES.get(status, Error)(message)
    error.status = status
    return error
