package stdio

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// decode reads one message from valid JSON.
func decode(body []byte) (jsonrpc.Message, *jsonrpc.Error) {
	msg, err := jsonrpc.DecodeMessage(body)
	reply, isReply := msg.(*jsonrpc.Response)
	if err != nil || isReply && reply.Result == nil && reply.Error == nil {
		return nil, invalid(`a request is an object with "jsonrpc": "2.0", a "method", and an "id" that is a string or a number`)
	}
	return msg, nil
}

func invalid(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
}

// refusal is the reply to a message that cannot be served. It carries the id
// found in body, if any, so that the caller need not wait for a time-out.
func refusal(body []byte, fault *jsonrpc.Error) []byte {
	data, _ := json.Marshal(struct { // cannot fail: the id was read as JSON
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id,omitempty"`
		Error   *jsonrpc.Error  `json:"error"`
	}{"2.0", findID(body), fault})
	return data
}

// findID returns the id of an object of which body may be only the start.
func findID(body []byte) json.RawMessage {
	in := json.NewDecoder(bytes.NewReader(body))
	if first, _ := in.Token(); first != json.Delim('{') {
		return nil
	}
	for in.More() {
		var value json.RawMessage
		key, err := in.Token()
		if err != nil || in.Decode(&value) != nil {
			break
		}
		if key == "id" && bytes.ContainsAny(value[:1], `"-0123456789`) {
			return value
		}
	}
	return nil
}

// maxBatch bounds the replies that one frame can make the server hold.
const maxBatch = 1000

// split returns the messages of a batch, which is a valid JSON array.
func split(batch []byte) ([]json.RawMessage, *jsonrpc.Error) {
	var bodies []json.RawMessage
	in := json.NewDecoder(bytes.NewReader(batch))
	_, err := in.Token()
	for err == nil && in.More() && len(bodies) <= maxBatch {
		bodies = append(bodies, nil)
		err = in.Decode(&bodies[len(bodies)-1])
	}
	if err != nil || len(bodies) == 0 || len(bodies) > maxBatch {
		return nil, invalid("a batch holds from 1 to %d messages", maxBatch)
	}
	return bodies, nil
}
