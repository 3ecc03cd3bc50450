package cost

// DuckDB returns the profile of DuckDB.
func DuckDB() *Profile { return Default() }

// Postgres returns the profile of PostgreSQL.
func Postgres() *Profile { return Default() }

// Trino returns the profile of Trino.
func Trino() *Profile { return Default() }
