package dolt

import (
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
)

// Login says how to reach one database of a Dolt server.
type Login struct {
	Network  string // "tcp" or "unix"
	Address  string
	Database string
	User     string
	Password string
	TLS      *tls.Config // Or nil.
}

const (
	loginTimeout = 3 * time.Second
	replyTimeout = 2 * time.Minute
)

// Server is the Place of a database whose files only its server can read.
// It is safe for concurrent use.
type Server struct {
	pool     *sql.DB
	database string
}

// Connect signs in to a server. The caller closes it.
func Connect(ctx context.Context, login Login) (*Server, error) {
	config := mysql.NewConfig()
	config.Net = login.Network
	config.Addr = login.Address
	config.User = login.User
	config.Passwd = login.Password
	config.TLS = login.TLS
	config.ReadTimeout = replyTimeout
	config.Logger = &mysql.NopLogger{}
	// With these two, a question costs one round trip.
	config.MultiStatements = true
	config.InterpolateParams = true
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	s := &Server{sql.OpenDB(connector), login.Database}
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	if err := s.pool.PingContext(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close ends the server's connections.
func (s *Server) Close() error { return s.pool.Close() }

// Texts gives the first row of a query, or nil.
func (s *Server) Texts(ctx context.Context, query string) ([]string, error) {
	r, err := ask(ctx, s.pool, s.database, query)
	if err != nil || len(r.rows) == 0 {
		return nil, err
	}
	return r.rows[0].texts(), nil
}

const presentQuery = "SELECT active_branch(), dolt_hashof('HEAD'), dolt_hashof_db()"

// Fingerprint names the branch, its commit and its working set.
func (s *Server) Fingerprint(ctx context.Context) (string, error) {
	present, err := s.Texts(ctx, presentQuery)
	return strings.Join(present, " "), err
}

// Open starts a transaction, which shows one moment until the DB is closed or ctx ends.
func (s *Server) Open(ctx context.Context, _ string) (*DB, error) {
	tx, err := s.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	db, err := newSession(ctx, tx, s.database).open()
	if err != nil {
		_ = tx.Rollback() // only read
	}
	return db, err
}

var errNoSuchTable = &mysql.MySQLError{Number: 1146}

// A querier is a pool of connections, or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// ask runs a query in a database.
func ask(ctx context.Context, q querier, database, query string, args ...any) (result, error) {
	rows, err := q.QueryContext(ctx, "USE "+quoteName(database)+"; "+query, args...)
	if err != nil {
		return result{}, fmt.Errorf("ask the Dolt server: %w", err)
	}
	defer rows.Close()
	r, err := readResult(rows)
	if err != nil {
		return result{}, fmt.Errorf("hear the Dolt server: %w", err)
	}
	return r, nil
}

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// forEach repeats an expression of SQL for each value, which takes the place of its ?.
func forEach(expression string, values []string) (list string, args []any) {
	for _, value := range values {
		args = append(args, value)
	}
	return strings.Repeat(expression+", ", len(values)-1) + expression, args
}
