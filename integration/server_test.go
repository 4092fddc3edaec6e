package integration

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"bd-explore/internal/bdtest"
)

// noBd keeps bd-explore from finding bd.
const noBd = "BEADS_PATH=./none"

// withDoltProgram puts dolt on PATH, with its reporting off.
func (s *sandbox) withDoltProgram() *sandbox {
	s.t.Helper()
	dolt := os.Getenv(bdtest.DoltVariable)
	if dolt == "" {
		s.t.Skipf("needs Dolt: set %s to its path", bdtest.DoltVariable)
	}
	check(s.t, os.Symlink(dolt, filepath.Join(s.bin, "dolt")))
	s.write(filepath.Join(s.home, ".dolt", "config_global.json"),
		[]byte(`{"metrics.disabled":"true","versioncheck.disabled":"true","user.name":"tester","user.email":"tester@example.com"}`))
	return s.with("DOLT_DISABLE_EVENT_FLUSH=1")
}

func freePort(t testing.TB, host string) string {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	check(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// serve runs a Dolt server on a copy of a database until the test ends, and returns its port.
// The settings are lines of YAML, which go on from those of its listener.
func (s *sandbox) serve(database, host string, settings ...string) string {
	s.t.Helper()
	check(s.t, os.CopyFS(s.path("../external/t"), os.DirFS(database)))
	port := freePort(s.t, host)
	config := fmt.Sprintf("listener:\n  host: %s\n  port: %s\n%s\n", host, port, strings.Join(settings, "\n"))
	s.write("../external/server.yaml", []byte(config))
	server := s.in("../external").command("dolt", "sql-server", "--config", "server.yaml")
	check(s.t, server.Start())
	s.t.Cleanup(func() { _ = server.Wait() }) // its context has killed it
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", net.JoinHostPort(host, port)); err == nil {
			check(s.t, conn.Close())
			return port
		}
	}
	s.t.Fatal("the Dolt server did not start")
	return ""
}

// onServer runs SQL in the database that serve serves.
func (s *sandbox) onServer(statements string) {
	s.t.Helper()
	s.in("../external/t").must("dolt", "sql", "-q", statements)
}

// useServer points the store at a server, given more fields of its metadata.json.
func (s *sandbox) useServer(fields string) {
	s.write(".beads/metadata.json", []byte(`{"backend":"dolt","dolt_mode":"server","dolt_database":"t",`+fields+"}"))
	s.write(".beads/.local_version", []byte("1.3.0\n"))
}

// wantSameThroughAServer asks of the embedded database and then of a server that has a copy, with one cache.
func (s *sandbox) wantSameThroughAServer(questions ...string) {
	s.t.Helper()
	s = s.with(noBd)
	var fromFiles []result
	for _, question := range questions {
		fromFiles = append(fromFiles, s.run(strings.Fields(question)...))
	}
	s.useServer(`"dolt_server_port":` + s.serve(s.path(embeddedT), "127.0.0.1"))
	check(s.t, os.RemoveAll(s.path(embeddedT)))
	for i, question := range questions {
		if got := s.run(strings.Fields(question)...); got != fromFiles[i] || got.stdout == "" && !strings.Contains(got.stderr, "newer bd-explore") {
			s.t.Errorf("%s: the server gives\n%+v\nand the files\n%+v", question, got, fromFiles[i])
		}
	}
}

func TestAServerTellsWhatItsFilesWouldOfEveryRelease(t *testing.T) {
	t.Parallel()
	questions := []string{
		"tides", "show t-long t-json t-wisp-1 t-7", "is:ready --list", "triage", "history t-3", "history t-5",
		"history t-four", "soon forgotten --at all", "diff dolt:start", "diff dolt:HEAD~2 dolt:HEAD",
	}
	for _, branch := range []string{
		"earlier-schema", "later-harmless", "later-table", "later-without-labels", "unknown-column", "unknown-type", "unknown-encoding", "unknown-collation",
	} {
		questions = append(questions, "show t-7 --at dolt:"+branch)
	}
	newFixtureStore(t).withDoltProgram().wantSameThroughAServer(questions...)
}

func TestAServerTellsOfAPullAndOfLaterWrites(t *testing.T) {
	t.Parallel()
	s, _ := newDoltStore(t)
	s = s.withDoltProgram()
	s.bd("create", "Otter pipeline", "--id", "t-a", "-d", "The pelican wording")
	s.bd("dolt", "remote", "add", "origin", "file://"+t.TempDir())
	s.bd("dolt", "push")
	s.git("init", "-q", "../other")
	other := s.in("../other")
	check(t, os.CopyFS(other.path(".beads"), os.DirFS(s.path(".beads"))))
	other.bd("update", "t-a", "-d", "The heron wording")
	other.bd("dolt", "push")
	s.bd("create", "From here", "--id", "t-b")
	s.bd("dolt", "pull")
	s.wantSameThroughAServer("history t-a", "diff dolt:ORIG_HEAD", "pelican --at all", "show t-a --at dolt:HEAD^2", "audit")

	reader := s.with(noBd)
	s.bd("comment", "t-b", "Measured with a walrus")
	reader.wantFound("walrus", "t-b")
	// What no commit has comes and goes, while the rest is taken from the last reading.
	s.bd("create", "A passing seal", "--ephemeral", "--id", "t-wisp-1", "--deps", "t-b")
	wantText(t, reader.text("show", "t-b"), "t-wisp-1")
	s.bd("delete", "t-wisp-1", "--force")
	wantEqual(t, "the beads", reader.presentIDs(), "t-a", "t-b")
	s.bd("delete", "t-b", "--force")
	wantEqual(t, "a deleted bead", reader.ids("walrus", "--at", "all"), "t-b")
	s.bd("flatten", "--force")
	wantEqual(t, "a bead that was flattened away", reader.ids("walrus", "--at", "all"))
}

// writeCertificate makes one for 127.0.0.1 that is its own authority, and returns its path and its key's.
func (s *sandbox) writeCertificate() (certificate, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(s.t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	check(s.t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	check(s.t, err)
	s.write("../cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	s.write("../key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
	return s.path("../cert.pem"), s.path("../key.pem")
}

func TestWeSignInToAServerAsBdDoes(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes its authorities from SSL_CERT_FILE")
	}
	host := newSandbox(t).withDoltProgram()
	certificate, key := host.writeCertificate()
	sockets, err := os.MkdirTemp("", "socket") // the sandbox's path is too long for one
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(sockets) })
	socket := filepath.Join(sockets, "db")
	port := host.serve(bdtest.NewFixture(t).DatabaseDir, "127.0.0.1", "  socket: "+socket, "  tls_cert: "+certificate, "  tls_key: "+key)
	host.onServer(`CREATE USER ann IDENTIFIED BY 'secret'; CREATE USER a_token; GRANT SELECT ON *.* TO ann, a_token`)

	atPort := `"dolt_server_port":` + port
	asAnn := atPort + `,"dolt_server_user":"ann"`
	external := fmt.Sprintf(`{"external":{"host":"127.0.0.1","port":%s,"user":"ann","tls_required":true,"tls_ca_cert":%q}}`, port, certificate)
	for name, c := range map[string]struct {
		metadata   string
		env        []string
		file, text string
		refusal    string
	}{
		"a socket":                 {metadata: fmt.Sprintf(`"dolt_server_socket":%q`, socket)},
		"a password in a variable": {metadata: asAnn, env: []string{"BEADS_DOLT_PASSWORD=secret"}},
		"a saved password": {
			metadata: asAnn, file: ".config/beads/credentials",
			text: "[127.0.0.1:1]\npassword=other\n\n[127.0.0.1:" + port + "] # ours\npassword = secret\n",
		},
		"no password":        {metadata: asAnn, refusal: "Access denied"},
		"a token":            {metadata: asAnn, env: []string{`BEADS_DOLT_CREDENTIAL_COMMAND=echo '{"access_token":"a_token"}'`}},
		"a command in .env":  {metadata: asAnn, file: ".beads/.env", text: "BEADS_DOLT_CREDENTIAL_COMMAND=echo a_token", refusal: "Access denied"},
		"TLS":                {metadata: atPort + `,"dolt_server_tls":true`, env: []string{"SSL_CERT_FILE=" + certificate}},
		"TLS of a stranger":  {metadata: atPort, env: []string{"BEADS_DOLT_SERVER_TLS=1"}, refusal: "unknown authority"},
		"another's database": {metadata: atPort + `,"project_id":"ours"`, refusal: "another project's"},
		"bd's proxy": {
			env:  []string{"BEADS_PROXIED_SERVER_EXTERNAL_PASSWORD=secret"},
			file: ".beads/proxied_server_client_info.json", text: external,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t).with(noBd).with(c.env...)
			s.commit(nil, "Code")
			s.useServer(c.metadata)
			if c.metadata == "" {
				s.write(".beads/metadata.json", []byte(`{"dolt_mode":"proxied-server","dolt_database":"t"}`))
			}
			if strings.HasPrefix(c.file, ".config") {
				c.file = filepath.Join(s.home, c.file)
			}
			if c.file != "" {
				s.write(c.file, []byte(c.text))
			}
			if c.refusal != "" {
				wantText(t, s.wantStatus(1, "show", "t-3").stderr, c.refusal, "bd not found")
				return
			}
			wantText(t, s.text("history", "t-3"), "second wording")
		})
	}
}

func TestACommitAloneMakesNoConnection(t *testing.T) {
	t.Parallel()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	defer listener.Close()
	s := newSandbox(t)
	s.useServer(fmt.Sprintf(`"dolt_server_port":%d`, listener.Addr().(*net.TCPAddr).Port))
	s.write(".beads/dolt/keep", nil)
	s.commit(titled("walrus"), "Commit even what only bd should write")
	runs := s.withSlowBd(nil)

	s.wantFound("walrus", "t-walrus")
	check(t, listener.SetDeadline(time.Now().Add(10*time.Millisecond)))
	if _, err := listener.Accept(); err == nil || runs() > 0 {
		t.Errorf("the server was reached: %v, and bd ran %d times", err, runs())
	}
}
