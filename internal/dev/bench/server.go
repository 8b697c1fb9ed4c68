package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
)

// args are the arguments of a tool.
type args = map[string]any

// server is `tenon serve` and the least client that can drive it, so that the client's share of a time is small.
type server struct {
	command *exec.Cmd
	input   io.WriteCloser
	lastID  atomic.Int64
	waiting sync.Map // of chan []byte, by id
	ended   chan struct{}
}

// serve returns a server that has answered the handshake.
func (b *bench) serve(flags ...string) (s *server, err error) {
	s = &server{command: b.command(append([]string{"serve"}, flags...)...), ended: make(chan struct{})}
	if s.input, err = s.command.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := s.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.command.Start(); err != nil {
		return nil, err
	}
	go s.listen(output)
	err = s.request("initialize", args{"protocolVersion": "2025-11-25", "capabilities": args{}, "clientInfo": args{"name": "bench", "version": "0"}})
	if err == nil {
		_, err = io.WriteString(s.input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	return s, err
}

func (s *server) listen(output io.Reader) {
	defer close(s.ended)
	for lines := bufio.NewReaderSize(output, 1<<16); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		var id int64
		if _, err := fmt.Sscanf(string(line[:min(len(line), 64)]), `{"jsonrpc":"2.0","id":%d`, &id); err != nil {
			return
		}
		if reply, ok := s.waiting.LoadAndDelete(id); ok {
			reply.(chan []byte) <- line
		}
	}
}

// request fails unless there is a result that is no error, so that no refusal is timed as an answer.
func (s *server) request(method string, params args) error {
	id, reply := s.lastID.Add(1), make(chan []byte, 1)
	s.waiting.Store(id, reply)
	if err := json.NewEncoder(s.input).Encode(args{"jsonrpc": "2.0", "id": id, "method": method, "params": params}); err != nil {
		return err
	}
	select {
	case line := <-reply:
		// Inside a string these quotes would be escaped.
		if !bytes.Contains(line, []byte(`,"result":{`)) || bytes.Contains(line, []byte(`"isError":true`)) {
			return fmt.Errorf("%s %v: %s", method, params, line)
		}
		return nil
	case <-s.ended:
		return errors.New("the server has ended, or sent something unforeseen")
	}
}

func (s *server) call(tool string, arguments args) error {
	return s.request("tools/call", args{"name": tool, "arguments": arguments})
}

func (s *server) memory(field string) int { return memoryOf(s.command.Process.Pid, field) }

func (s *server) close() error {
	err := s.input.Close()
	<-s.ended
	return errors.Join(err, s.command.Wait())
}
