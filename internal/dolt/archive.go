package dolt

import (
	"bytes"
	"encoding/binary"

	"github.com/klauspost/compress/zstd"
)

const (
	archiveSuffix     = ".darc"
	archiveMagic      = "DOLTARC"
	archiveFooterSize = 220

	archiveVersionSnappy    = 2 // From here on, a chunk with no dictionary is snappy and not zstd.
	archiveVersionWideIndex = 3 // From here on, the footer starts with 8 bytes of index size and not 4.

	maxDecoders = 8
)

// archive is a file of spans, followed by four columns, metadata and a footer.
// A span is a packed chunk or a zstd dictionary. Spans count from 1.
type archive struct {
	file     File
	version  byte
	spanEnds column
	prefixes column // Sorted. The next two are in the same order.
	spans    column // The span of a chunk's dictionary, or 0, and that of the chunk.
	suffixes column

	decoders cache[uint32, *zstd.Decoder] // By the span of their dictionary.
}

func openArchive(file File) (*archive, error) {
	footerStart := file.Size() - archiveFooterSize
	footer, err := readSpan(file, footerStart, archiveFooterSize)
	if err != nil {
		return nil, err
	}
	footer, ok := bytes.CutSuffix(footer, []byte(archiveMagic))
	if !ok {
		return nil, damaged("an archive lacks its footer")
	}
	a := &archive{file: file, version: footer[len(footer)-1]}
	a.decoders.budget = maxDecoders
	if a.version == 0 || a.version > archiveVersionWideIndex {
		return nil, unsupported("archive version %d", a.version)
	}

	indexSize := int64(binary.BigEndian.Uint64(footer))
	if a.version < archiveVersionWideIndex {
		indexSize = int64(binary.BigEndian.Uint32(footer[4:]))
		footerStart += 4
	}
	spanCount := int(binary.BigEndian.Uint32(footer[8:]))
	chunkCount := int(binary.BigEndian.Uint32(footer[12:]))
	indexEnd := footerStart - int64(binary.BigEndian.Uint32(footer[16:]))

	a.spanEnds = column{file: file, offset: indexEnd - indexSize, count: spanCount, width: 8}
	a.prefixes = a.spanEnds.next(chunkCount, prefixSize)
	a.spans = a.prefixes.next(chunkCount, 8)
	a.suffixes = a.spans.next(chunkCount, suffixSize)
	if a.spanEnds.offset < 0 || a.suffixes.end() != indexEnd {
		return nil, damaged("an archive's index does not fit its footer")
	}
	return a, nil
}

func (a *archive) chunk(address Hash) ([]byte, error) {
	first, end, err := a.prefixes.withPrefix(address.prefix())
	if err != nil {
		return nil, err
	}
	for i := first; i < end; i++ {
		suffix, err := a.suffixes.item(i)
		if err != nil {
			return nil, err
		}
		if !bytes.Equal(suffix, address[prefixSize:]) {
			continue
		}
		spans, err := a.spans.item(i)
		if err != nil {
			return nil, err
		}
		dictionary := binary.BigEndian.Uint32(spans)
		packed := binary.BigEndian.Uint32(spans[4:])
		if dictionary != 0 || a.version < archiveVersionSnappy {
			return a.decodeZstd(packed, dictionary)
		}
		record, err := a.span(packed)
		if err != nil {
			return nil, err
		}
		return decodeSnappy(record)
	}
	return nil, ErrNotFound
}

func (a *archive) span(number uint32) ([]byte, error) {
	start, err := a.spanEnd(int(number) - 1)
	if err != nil {
		return nil, err
	}
	end, err := a.spanEnd(int(number))
	if err != nil {
		return nil, err
	}
	return readSpan(a.file, start, end-start)
}

func (a *archive) spanEnd(number int) (int64, error) {
	if number == 0 {
		return 0, nil
	}
	end, err := a.spanEnds.item(number - 1)
	if err != nil {
		return 0, err
	}
	return int64(binary.BigEndian.Uint64(end)), nil
}

func (a *archive) decodeZstd(span, dictionary uint32) ([]byte, error) {
	decoder, err := a.decoder(dictionary)
	if err != nil {
		return nil, err
	}
	packed, err := a.span(span)
	if err != nil {
		return nil, err
	}
	data, err := decoder.DecodeAll(packed, nil)
	if err != nil {
		return nil, damaged("an archive's span %d does not unpack: %v", span, err)
	}
	return data, nil
}

// decoder gives the decoder for a dictionary, which is itself packed without one.
// A decoder that never reads a stream holds nothing that needs closing.
func (a *archive) decoder(dictionary uint32) (*zstd.Decoder, error) {
	if decoder, ok := a.decoders.get(dictionary); ok {
		return decoder, nil
	}
	options := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxChunkSize)}
	if dictionary != 0 {
		content, err := a.decodeZstd(dictionary, 0)
		if err != nil {
			return nil, err
		}
		options = append(options, zstd.WithDecoderDicts(content))
	}
	decoder, err := zstd.NewReader(nil, options...)
	if err != nil {
		return nil, damaged("an archive's span %d is no dictionary: %v", dictionary, err)
	}
	a.decoders.put(dictionary, decoder, 1)
	return decoder, nil
}
