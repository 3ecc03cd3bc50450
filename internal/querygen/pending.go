package querygen

import "os"

// pendingOverflow leaves out overflows, whose guards not every plan respects yet. QUERYGEN_ALL puts them in.
var pendingOverflow = os.Getenv("QUERYGEN_ALL") == ""
