package main

import (
	"bufio"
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
	waiting sync.Map // of chan answer, by id
	ended   chan struct{}
}

type answer struct {
	ID     int64
	Error  json.RawMessage
	Result struct {
		IsError bool
		Content []struct{ Text string }
	}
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
	_, err = s.request("initialize", args{"protocolVersion": "2025-11-25", "capabilities": args{}, "clientInfo": args{"name": "bench", "version": "0"}})
	if err == nil {
		_, err = io.WriteString(s.input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	return s, err
}

func (s *server) listen(output io.Reader) {
	defer close(s.ended)
	for lines := bufio.NewReaderSize(output, 1<<16); ; {
		var a answer
		if line, err := lines.ReadBytes('\n'); err != nil || json.Unmarshal(line, &a) != nil {
			return
		}
		if reply, ok := s.waiting.LoadAndDelete(a.ID); ok {
			reply.(chan answer) <- a
		}
	}
}

func (s *server) request(method string, params args) (answer, error) {
	id, reply := s.lastID.Add(1), make(chan answer, 1)
	s.waiting.Store(id, reply)
	if err := json.NewEncoder(s.input).Encode(args{"jsonrpc": "2.0", "id": id, "method": method, "params": params}); err != nil {
		return answer{}, err
	}
	select {
	case a := <-reply:
		if a.Error != nil {
			return a, fmt.Errorf("%s: %s", method, a.Error)
		}
		return a, nil
	case <-s.ended:
		return answer{}, errors.New("the server has ended")
	}
}

// call returns a tool's reply. One that failed is an error, so that no refusal is timed as an answer.
func (s *server) call(tool string, arguments args) (string, error) {
	a, err := s.request("tools/call", args{"name": tool, "arguments": arguments})
	if err != nil {
		return "", err
	}
	if a.Result.IsError {
		return "", fmt.Errorf("%s %v: %s", tool, arguments, a.Result.Content[0].Text)
	}
	return a.Result.Content[0].Text, nil
}

func (s *server) memory(field string) int { return memoryOf(s.command.Process.Pid, field) }

func (s *server) close() error {
	err := s.input.Close()
	<-s.ended
	return errors.Join(err, s.command.Wait())
}
