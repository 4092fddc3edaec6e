package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"bd-explore/internal/disk"
	"bd-explore/internal/dolt"
)

// This file signs in to a Dolt server as bd does.

const (
	defaultUser       = "root"
	defaultPort       = 3307
	defaultSharedPort = 3308
)

// connect signs in, and like bd refuses a server that has another project's database under our name.
func (l locator) connect(ctx context.Context, findLogin func(context.Context) (dolt.Login, error)) (*dolt.Server, error) {
	login, err := findLogin(ctx)
	if err != nil {
		return nil, err
	}
	login.Database = l.config().databaseName()
	server, err := dolt.Connect(ctx, login)
	if err != nil {
		return nil, err
	}
	theirs, err := server.Texts(ctx, "SELECT value FROM metadata WHERE `key` = '_project_id' AND value <> ''")
	if ours := l.config().metadata.projectID; ours != "" && theirs != nil && theirs[0] != ours {
		err = fmt.Errorf("its database %q is another project's", login.Database)
	}
	if err != nil {
		_ = server.Close() // only read
		return nil, err
	}
	return server, nil
}

// login returns that of a server which bd reaches directly.
func (l locator) login(ctx context.Context) (dolt.Login, error) {
	c, central := l.config(), l.central()
	host := cmp.Or(l.centralHost(), c.host(), "127.0.0.1")
	port := l.server().portAt(host, c)
	login := loginAt(host, port, c.socket())
	saved := iniValue(l.userFile("BEADS_CREDENTIALS_FILE", "credentials"), fmt.Sprintf("[%s:%d]", host, port), "password")
	login.Password = cmp.Or(c.env.Get("BEADS_DOLT_PASSWORD"), saved)
	usesTLS := c.metadata.tls || central.tls
	if stated := c.env.Get("BEADS_DOLT_SERVER_TLS"); stated != "" {
		usesTLS = isOn(stated)
	}
	if usesTLS {
		login.TLS = &tls.Config{ServerName: host}
	}
	token, err := l.token(ctx)
	login.User = cmp.Or(token, c.env.Get("BEADS_DOLT_SERVER_USER"), c.metadata.user, central.user, defaultUser)
	return login, err
}

func loginAt(host string, port int, socket string) dolt.Login {
	if socket != "" {
		return dolt.Login{Network: "unix", Address: socket}
	}
	return dolt.Login{Network: "tcp", Address: net.JoinHostPort(strings.Trim(host, "[]"), strconv.Itoa(port))}
}

// portAt returns the port that bd would connect to on a host.
func (srv server) portAt(host string, c *config) int {
	asked, recorded, configured := srv.ports(c)
	if !isLoopback(host) {
		recorded = 0 // that is of a server on this machine
	}
	if c.sharesServer() {
		return cmp.Or(asked, recorded, configured, defaultSharedPort)
	}
	return cmp.Or(asked, recorded, configured, defaultPort)
}

// userFile returns one of the user's files of bd's, which a variable may move, or nil.
func (l locator) userFile(variable, name string) []byte {
	dir := filepath.Join(l.env.Home(), ".config")
	if runtime.GOOS == "windows" {
		dir = cmp.Or(l.env.Get("APPDATA"), dir)
	}
	data, _ := disk.ReadFile(cmp.Or(l.env.Get(variable), filepath.Join(dir, "beads", name)))
	return data
}

// token runs the command that gives a gateway's token, if the user has one. The token
// serves as the user's name. A command in a file of the store is never run.
func (l locator) token(ctx context.Context) (string, error) {
	const variable, timeout = "BEADS_DOLT_CREDENTIAL_COMMAND", 30 * time.Second
	command := l.env.Get(variable)
	if command == "" {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	if runtime.GOOS == "windows" {
		cmd = exec.CommandContext(ctx, "cmd.exe", "/C", command)
	}
	cmd.Env = l.env
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", variable, err)
	}
	var wrapped struct {
		Token       string `json:"token"`
		AccessToken string `json:"access_token"`
	}
	if json.Unmarshal(out, &wrapped) == nil {
		return cmp.Or(wrapped.Token, wrapped.AccessToken), nil
	}
	return strings.TrimSpace(string(out)), nil
}

// externalServer is the one that bd's proxy leads to, if bd did not start it.
type externalServer struct {
	Host   string `json:"host"`
	Port   int    `json:"port"`
	Socket string `json:"socket"`
	User   string `json:"user"`

	UsesTLS    bool   `json:"tls_required"`
	Authority  string `json:"tls_ca_cert"`
	Cert       string `json:"tls_cert"`
	Key        string `json:"tls_key"`
	ServerName string `json:"tls_server_name"`
	SkipVerify bool   `json:"tls_skip_verify"`
}

func (e *externalServer) login(c *config) (dolt.Login, error) {
	login := loginAt(e.Host, e.Port, e.Socket)
	login.User = cmp.Or(e.User, defaultUser)
	login.Password = c.env.Get("BEADS_PROXIED_SERVER_EXTERNAL_PASSWORD")
	if !e.UsesTLS {
		return login, nil
	}
	login.TLS = &tls.Config{ServerName: cmp.Or(e.ServerName, e.Host), InsecureSkipVerify: e.SkipVerify}
	if e.Authority != "" {
		certificates, err := disk.ReadFile(e.Authority)
		if err != nil {
			return login, err
		}
		login.TLS.RootCAs = x509.NewCertPool()
		login.TLS.RootCAs.AppendCertsFromPEM(certificates)
	}
	if e.Cert == "" {
		return login, nil
	}
	own, err := tls.LoadX509KeyPair(e.Cert, e.Key)
	login.TLS.Certificates = []tls.Certificate{own}
	return login, err
}
