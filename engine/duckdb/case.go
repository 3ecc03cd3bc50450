package duckdb

// FoldsCase implements frontend.CaseFolder: DuckDB ignores the case of column names.
func (*DB) FoldsCase() bool { return true }
