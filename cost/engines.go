package cost

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"reflect"
)

// profiles holds what the calibration of each engine gave.
//
//go:embed profiles/*.json
var profiles embed.FS

// DuckDB returns the profile of DuckDB.
func DuckDB() *Profile { return shipped("duckdb") }

// Postgres returns the profile of PostgreSQL.
func Postgres() *Profile { return shipped("postgres") }

// Trino returns the profile of Trino.
func Trino() *Profile { return shipped("trino") }

func shipped(name string) *Profile {
	data, _ := profiles.ReadFile("profiles/" + name + ".json")
	p, err := ParseProfile(data)
	if err != nil {
		panic(err) // the files are part of the build, and a test reads them all
	}
	return p
}

// ParseProfile reads a profile from JSON, as weir calibrate prints it. A constant that is left out has its default.
func ParseProfile(data []byte) (*Profile, error) {
	const largest = 1e12
	p, decoder := Default(), json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(p); err != nil {
		return nil, fmt.Errorf("not a cost profile: %w", err)
	}
	for field, value := range reflect.ValueOf(*p).Fields() {
		if x := value.Float(); x < 0 || x > largest || field.Name == "CacheRows" && x < 1 {
			return nil, fmt.Errorf("the cost profile's %s is out of range: %g", field.Name, x)
		}
	}
	return p, nil
}
