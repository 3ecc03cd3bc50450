package querygen

import "os"

// pendingGuards leaves out fences, EXCEPT and overflow, which not every plan respects yet. QUERYGEN_ALL puts them in.
var pendingGuards = os.Getenv("QUERYGEN_ALL") == ""
