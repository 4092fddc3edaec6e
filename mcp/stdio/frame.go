package stdio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// MaxMessage is the size in bytes of the largest message accepted.
const MaxMessage = 16 << 20

// framing is how a message is delimited.
type framing bool

const (
	byLine   framing = false // one message on each line
	byHeader framing = true  // Content-Length: N, a blank line, N bytes
)

const lengthHeader = "Content-Length:"

// wrap returns body as one frame. It may append to body.
func (f framing) wrap(body []byte) []byte {
	if f == byLine {
		return append(body, '\n')
	}
	return append(fmt.Appendf(nil, "%s %d\r\n\r\n", lengthHeader, len(body)), body...)
}

// frame is one message as it arrived.
type frame struct {
	framing framing
	// body is valid JSON, unless fault is set. Then it is the start of a message
	// that was too long, or nil.
	body  []byte
	fault *jsonrpc.Error
}

// scanner cuts a stream into frames, deciding the framing of each by its first
// line.
//
// A length that is missing, wrong or too large says nothing of where its body
// ends. After one the scanner is lost: it drops its input, in silence, up to the
// next header or the next line that is a JSON object. Thus
//
//	Content-Length: 4␍␊␍␊{"id":1}Content-Length: 8␍␊␍␊{"id":2}
//
// is one fault, for {"id, and one message.
type scanner struct {
	in    *bufio.Reader
	limit int
	lost  bool
	// unread is a line that was taken for a header and is not one.
	unread *line
}

// line is a line of input without its surrounding space.
type line struct {
	text []byte
	// long says that the line was over the limit, and text is only its two ends.
	long bool
}

// lineEnds is how much of each end of a long line is kept: enough for an id at
// the start and a header at the end.
const lineEnds = 256

// next returns the next frame. Its only errors are those of the stream.
func (s *scanner) next() (frame, error) {
	for {
		l, err := s.line()
		if err != nil {
			return frame{}, err
		}
		if s.lost {
			if i := bytes.LastIndex(l.text, []byte(lengthHeader)); i >= 0 && isNumber(l.text[i+len(lengthHeader):]) {
				l = line{text: l.text[i:]}
			}
		}
		name, _ := header(l)
		switch {
		case len(l.text) == 0:
		case bytes.EqualFold(name, []byte("Content-Length")), bytes.EqualFold(name, []byte("Content-Type")):
			f, err := s.headed(l)
			s.lost = f.fault != nil
			return f, err
		case !l.long && (!s.lost || l.text[0] == '{') && json.Valid(l.text):
			s.lost = false
			return frame{body: l.text}, nil
		case s.lost:
		case l.long:
			return frame{body: l.text, fault: s.tooLong()}, nil
		default:
			return frame{fault: notJSON(l.text)}, nil
		}
	}
}

// headed reads the frame whose first header is l.
func (s *scanner) headed(l line) (frame, error) {
	var length []byte
	for len(l.text) > 0 {
		name, value := header(l)
		if name == nil {
			s.unread = &l
			return unframed("a blank line must follow the headers"), nil
		}
		if bytes.EqualFold(name, []byte("Content-Length")) {
			length = value
		}
		var err error
		if l, err = s.line(); err != nil {
			return cutShort(err)
		}
	}
	if !isNumber(length) {
		return unframed("Content-Length must give the size of the message in bytes"), nil
	}
	size, err := strconv.Atoi(string(length))
	if err != nil || size > s.limit {
		return frame{framing: byHeader, fault: s.tooLong()}, nil
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return cutShort(err)
	}
	if !json.Valid(body) {
		return frame{framing: byHeader, fault: notJSON(body)}, nil
	}
	return frame{framing: byHeader, body: bytes.TrimSpace(body)}, nil
}

// line reads one line, holding little more than the limit however long it is.
func (s *scanner) line() (line, error) {
	if l := s.unread; l != nil {
		s.unread = nil
		return *l, nil
	}
	var l line
	for {
		part, err := s.in.ReadSlice('\n')
		l.text = append(l.text, part...)
		l.long = l.long || len(bytes.TrimSuffix(bytes.TrimSuffix(l.text, []byte("\n")), []byte("\r"))) > s.limit
		if l.long && len(l.text) > 2*lineEnds {
			l.text = append(l.text[:lineEnds], l.text[len(l.text)-lineEnds:]...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil, errors.Is(err, io.EOF) && len(l.text) > 0:
			// PowerShell starts what it pipes with a byte order mark.
			l.text = bytes.TrimSpace(bytes.TrimPrefix(l.text, []byte("\ufeff")))
			return l, nil
		default:
			return line{}, err
		}
	}
}

// header splits a "Name: value" line. name is nil for any other line.
func header(l line) (name, value []byte) {
	name, value, ok := bytes.Cut(l.text, []byte(":"))
	foreign := func(r rune) bool { return r != '-' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }
	if !ok || l.long || len(name) == 0 || bytes.ContainsFunc(name, foreign) {
		return nil, nil
	}
	return name, bytes.TrimSpace(value)
}

func isNumber(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) > 0 && len(bytes.Trim(text, "0123456789")) == 0
}

func (s *scanner) tooLong() *jsonrpc.Error {
	return invalid("the message is over the limit of %d MiB; send a shorter one", s.limit>>20)
}

func notJSON(text []byte) *jsonrpc.Error {
	reason := json.Unmarshal(text, new(json.RawMessage))
	return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: fmt.Sprint("the message is not JSON: ", reason)}
}

func unframed(reason string) frame {
	return frame{framing: byHeader, fault: &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: reason}}
}

// cutShort turns an end of input inside a frame into that frame's fault.
func cutShort(err error) (frame, error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return unframed("the input ended inside a message"), nil
	}
	return frame{}, err
}
