package doltbeads

import (
	"encoding/json"
	"reflect"
	"testing"
)

func FuzzAppendString(f *testing.F) {
	for c := range 256 {
		f.Add([]byte{'a', byte(c), 'b'})
	}
	f.Add([]byte("é\u2028\u2029\ufffd🎉\xf0\x9f"))
	f.Fuzz(func(t *testing.T, s []byte) {
		want, _ := json.Marshal(string(s))
		if got := appendString(nil, s, &goEscapes); string(got) != string(want) {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func FuzzMySQLJSONKeepsTheValue(f *testing.F) {
	f.Add([]byte(`{"bb":[1.50,1e21,null,true],"c":{"<\u2028":"\u0001\n"}}`))
	f.Fuzz(func(t *testing.T, document []byte) {
		var want, got any
		if json.Unmarshal(document, &want) != nil {
			return
		}
		printed := appendMySQLJSON(nil, want)
		if err := json.Unmarshal(printed, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s became %s: %v", document, printed, err)
		}
	})
}
