import signal

import pytest

pytest.register_assert_rewrite("support")
# A cancelled run then stops its servers, as Ctrl-C does.
signal.signal(signal.SIGTERM, signal.default_int_handler)
