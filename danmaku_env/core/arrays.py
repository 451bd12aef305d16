"""Short names for the array types that the project passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
KeyWords: TypeAlias = NDArray[np.uint8]
Array: TypeAlias = NDArray[Any]
Observation: TypeAlias = Array | dict[str, Array]
