// Package trino reads the catalog and statistics of a Trino cluster, and runs plans on it.
//
// Trino declares no keys. Settings travel with the one request that they are for.
package trino

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"net/url"
	"os"
	"strings"
	"time"

	client "github.com/trinodb/trino-go-client/trino"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/internal/tuning"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// DB is one catalog of a cluster. It implements engine.Database and stats.Source.
type DB struct {
	config  client.Config
	tables  source.Catalog
	stats   source.Statistics
	workers int
	zone    string
	// inMemory says that the catalog has the memory connector.
	inMemory bool
}

// Open connects to trino://user:password@host:port/catalog/schema. It speaks HTTPS if there is a password or the URL
// has ssl=true. Other parameters are those of Trino's Go client. The time zone is that of the parameter timezone,
// of PGTZ, or else of this machine.
func Open(ctx context.Context, address string) (*DB, error) {
	u, err := source.ParseURL(address, "trino")
	if err != nil {
		return nil, err
	}
	params := u.Query()
	server := url.URL{Scheme: "http", User: cmp.Or(u.User, url.User("weir")), Host: u.Host}
	if _, secret := u.User.Password(); secret || params.Get("ssl") == "true" || params.Has("accessToken") {
		server.Scheme = "https"
	}
	params.Del("ssl")
	server.RawQuery = params.Encode()
	config, err := client.ParseDSN(server.String())
	if err != nil {
		// Its own error may quote a secret.
		return nil, errors.New("the URL has a parameter that Trino's client does not accept")
	}
	catalogName, schema, _ := strings.Cut(strings.Trim(u.Path, "/"), "/")
	config.Catalog, config.Schema = cmp.Or(catalogName, config.Catalog), cmp.Or(schema, config.Schema, "default")
	config.TimeZone = cmp.Or(config.TimeZone, os.Getenv("PGTZ"))
	if config.Catalog == "" || u.Host == "" {
		return nil, errors.New("the URL needs a host and a catalog: trino://user@host:port/catalog/schema")
	}
	config.RequestRetryTimeout = cmp.Or(config.RequestRetryTimeout, new(5*time.Second))
	db := &DB{config: *config}
	db.tables.Describe, db.stats.Read = db.describe, db.readStatistics
	nodes, err := engine.Query(ctx, db,
		"SELECT count(*), current_timezone() FROM system.runtime.nodes WHERE state = 'active'")
	if err != nil {
		return nil, err
	}
	db.workers, db.zone = int(nodes[0][0].Int()), nodes[0][1].Text()
	catalogs, err := engine.Query(ctx, db, "SELECT * FROM system.metadata.catalogs WHERE catalog_name = current_catalog")
	if err != nil {
		return nil, err
	}
	const connectorName = 2 // a column that old servers lack
	db.inMemory = len(catalogs) == 1 && len(catalogs[0]) > connectorName && catalogs[0][connectorName].Text() == "memory"
	// The client reads a plain timestamp in its own zone, where some do not exist. So only the server gets the user's.
	db.config.TimeZone = "UTC"
	return db, nil
}

// Tune makes options plan for Trino: by its costs, and with only the operators that it has.
// It leaves dynamic filters on, since their worth depends on the connector.
func Tune(o *weir.Options) { tune(o, false) }

func tune(o *weir.Options, inMemory bool) {
	// Trino splits each aggregate and limit into phases by itself, so to write two would make four.
	lacks := append(tuning.Indexed(), "FirstGroupsOnly", "FuseAggregates", "TwoPhaseAggregate", "SplitLimit")
	tuning.Tune(o, cost.Trino(), lacks...)
	source.AddRules(o, finish, broadcastJoins, skipFilters)
	if !inMemory {
		o.Disable = append(o.Disable, skipFilters.Name())
	}
}

// Tune implements engine.Database. It sets the number of workers, unless the options have one.
func (db *DB) Tune(o *weir.Options) {
	tune(o, db.inMemory)
	o.Workers = cmp.Or(o.Workers, db.workers)
}

// Settings implements engine.Configured.
func (db *DB) Settings(context.Context) (*scalar.Settings, error) {
	zone := db.zone
	if !strings.Contains(zone, "/") { // PostgreSQL counts offsets westward
		zone = strings.NewReplacer("+", "-", "-", "+").Replace(zone)
	}
	return scalar.NewSettings(zone, "", "")
}

// Dialect implements engine.Database.
func (db *DB) Dialect() *sqlgen.Dialect { return source.InSession(sqlgen.Trino, db) }

// Close implements engine.Database. There is no connection to close.
func (*DB) Close() error { return nil }

// Run implements engine.Database.
func (db *DB) Run(ctx context.Context, statement sqlgen.Statement) engine.Rows {
	return source.Stream(ctx, func(emit func([]scalar.Value) bool) error {
		config := db.config
		config.SessionProperties = map[string]string{}
		maps.Copy(config.SessionProperties, db.config.SessionProperties)
		if db.zone != "" {
			config.SessionProperties["time_zone_id"] = db.zone
		}
		for _, setting := range statement.Settings {
			config.SessionProperties[setting.Name] = setting.Value
		}
		connector, err := client.NewConnector(&config)
		if err != nil {
			return err
		}
		session := sql.OpenDB(connector)
		defer session.Close()
		rows, err := session.QueryContext(ctx, statement.Query)
		if err != nil {
			return err
		}
		return source.Emit(rows, decode, statement.Types, emit)
	})
}
