//go:build long

package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestSlurm runs the scripts of testdata/slurm on a real Slurm of its own.
func TestSlurm(t *testing.T) {
	t.Parallel()
	runScripts(t, "testdata/slurm", "SLURM_CONF="+startSlurm(t))
}

// slurmConfig takes the folder, the user, the host's name and two ports. Jobs in the partition "closed" never start.
const slurmConfig = `ClusterName=hwsim
SlurmUser=%[2]s
SlurmdUser=%[2]s
SlurmctldHost=%[3]s(127.0.0.1)
SlurmctldPort=%[4]d
SlurmdPort=%[5]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=%[1]s/munge.socket
StateSaveLocation=%[1]s
SlurmdSpoolDir=%[1]s/spool
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerType=sched/builtin
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MessageTimeout=60
MaxArraySize=3
NodeName=node NodeHostname=%[3]s NodeAddr=127.0.0.1 CPUs=6
PartitionName=open Nodes=node Default=YES State=UP
PartitionName=closed Nodes=node State=DOWN
`

// startSlurm starts a controller and one node, with a key and ports of their own.
// It returns the path of their configuration.
func startSlurm(t *testing.T) string {
	folder, err := os.MkdirTemp("", "slurm") // a socket's path must be short
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	me, noUser := user.Current()
	host, noHost := os.Hostname()
	if err := cmp.Or(err, noUser, noHost); err != nil {
		t.Fatal(err)
	}
	host, _, _ = strings.Cut(host, ".")
	in := func(name string) string { return filepath.Join(folder, name) }
	ports := freePorts(t, 2)
	if err = cmp.Or(
		os.WriteFile(in("slurm.conf"), fmt.Appendf(nil, slurmConfig, folder, me.Username, host, ports[0], ports[1]), 0o600),
		os.WriteFile(in("munge.key"), []byte(rand.Text()+rand.Text()), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	command := func(name string, arguments ...string) *exec.Cmd {
		if _, err := exec.LookPath(name); err != nil {
			name = "/usr/sbin/" + name // which only root has on its PATH
		}
		c := exec.Command(name, arguments...)
		c.Env, c.Dir = append(c.Environ(), "SLURM_CONF="+in("slurm.conf")), folder
		return c
	}
	log, err := os.Create(in("log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	start := func(name string, arguments ...string) {
		daemon := command(name, arguments...)
		daemon.Stdout, daemon.Stderr = log, log
		if err := daemon.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = daemon.Process.Signal(syscall.SIGTERM), daemon.Wait() })
	}
	await := func(what string, ready func() bool) {
		for end := time.Now().Add(2 * time.Minute); !ready(); time.Sleep(100 * time.Millisecond) {
			if time.Now().After(end) {
				text, _ := os.ReadFile(in("log"))
				t.Errorf("gave up waiting for %s:\n%s", what, text)
				return
			}
		}
	}
	prints := func(want, name string, arguments ...string) func() bool {
		return func() bool {
			output, err := command(name, arguments...).Output()
			return err == nil && strings.TrimSpace(string(output)) == want
		}
	}
	start("munged", "--foreground", "--force", "--key-file", in("munge.key"), "--socket", in("munge.socket"),
		"--pid-file", in("munge.pid"), "--seed-file", in("munge.seed"))
	await("munged", func() bool {
		_, err := os.Stat(in("munge.socket"))
		return err == nil
	})
	start("slurmctld", "-D")
	start("slurmd", "-D", "-N", "node")
	await("the node", prints("idle", "sinfo", "--noheader", "--partition=open", "--format=%t"))
	if t.Failed() {
		t.FailNow()
	}
	t.Cleanup(func() {
		_ = command("scancel", "--user", me.Username).Run() // what a failed script left
		await("the jobs to end", prints("", "squeue", "--noheader"))
	})
	return in("slurm.conf")
}

func freePorts(t *testing.T, count int) (ports []int) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}
