package setup

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A placer says where in a folder an archive's member belongs, if it is wanted.
type placer func(member string) (place string, ok bool)

// unpack writes the wanted members of a .tar.gz, or else of a zip file, into dir and nowhere else.
func unpack(archive, dir string, placeOf placer) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if strings.HasSuffix(archive, ".tar.gz") {
		err = unpackTar(archive, root, placeOf)
	} else {
		err = unpackZip(archive, root, placeOf)
	}
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", filepath.Base(archive), err)
	}
	return nil
}

func unpackZip(name string, root *os.Root, placeOf placer) error {
	archive, err := zip.OpenReader(name)
	if err != nil {
		return err
	}
	defer archive.Close()
	for _, member := range archive.File {
		place, ok := placeOf(member.Name)
		if !ok || member.Mode().IsDir() {
			continue
		}
		r, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(writeFrom(r, root, place), r.Close()); err != nil {
			return err
		}
	}
	return nil
}

func unpackTar(name string, root *os.Root, placeOf placer) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	plain, err := gzip.NewReader(f)
	if err != nil {
		return err
	}
	archive := tar.NewReader(plain)
	for {
		member, err := archive.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		switch place, ok := placeOf(member.Name); {
		case ok && member.Typeflag == tar.TypeReg:
			err = writeFrom(archive, root, place)
		case ok && member.Typeflag == tar.TypeSymlink:
			// A library's other names lead to a file beside them.
			err = root.Symlink(path.Base(member.Linkname), place)
		}
		if err != nil {
			return err
		}
	}
}

func writeFrom(r io.Reader, root *os.Root, name string) error {
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	f, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, r)
	return errors.Join(err, f.Close())
}
