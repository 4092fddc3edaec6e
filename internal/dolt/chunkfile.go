package dolt

import (
	"errors"
	"fmt"
	"io/fs"
)

// chunkFile is a table file or an archive that a manifest lists. It is opened,
// and its index is read, no sooner than it has to be.
type chunkFile struct {
	files Files
	name  string

	file      File
	isArchive bool
	find      func(Hash) ([]byte, error)
}

func (c *chunkFile) open() error {
	if c.file != nil {
		return nil
	}
	file, err := c.files.Open(c.name)
	c.isArchive = errors.Is(err, fs.ErrNotExist)
	if c.isArchive {
		file, err = c.files.Open(c.name + archiveSuffix)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return damaged("the file %s is missing", c.name)
	}
	if err != nil {
		return err
	}
	c.file = file
	return nil
}

func (c *chunkFile) close() error {
	if c.file == nil {
		return nil
	}
	return c.file.Close()
}

func (c *chunkFile) chunk(address Hash) ([]byte, error) {
	if c.find == nil {
		if err := c.readFooter(); err != nil {
			return nil, err
		}
	}
	return c.find(address)
}

func (c *chunkFile) readFooter() error {
	if err := c.open(); err != nil {
		return err
	}
	if c.isArchive {
		a, err := openArchive(c.file)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name+archiveSuffix, err)
		}
		c.find = a.chunk
		return nil
	}
	t, err := openTableFile(c.file)
	if err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	c.find = t.chunk
	return nil
}
