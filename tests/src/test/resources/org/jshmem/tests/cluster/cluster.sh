#!/bin/bash
# Builds a small cluster and keeps it until stdin closes. It must be the first process of new PID, network, mount and
# UTS namespaces: then nothing it makes is seen outside, no packet can leave, and all of it ends with this script.
#
#   head       the namespaces of this script: both bridges, munged and slurmctld
#   n1 n2 n3   each with its own name, /dev/shm, /run/local, sshd and slurmd, and these interfaces, in this order:
#     pod0     192.168.77.1 on every host and connected to nothing, as a container bridge is
#     eth0     10.77.0.N and fd77::N
#     wan0     10.78.0.N; n3's passes through a wire that delays and loses packets
#
# Given a number up to 250, it builds that many hosts instead, with only eth0's IPv4 address and without Slurm.
#
# "/run/cluster/on HOST COMMAND..." runs a command on a host.
set -euo pipefail
[[ $$ -eq 1 ]] || { echo "not the first process of a PID namespace" >&2; exit 1; }
D=/run/cluster
HOSTS=${1:-3}

make_head() {
  hostname head
  mount -t tmpfs tmpfs /run
  mount -t tmpfs tmpfs /dev/shm
  # JVMs name these files by process id, and the ids in here also exist outside.
  mkdir -p /tmp/hsperfdata_root $D/home /run/sshd /run/local
  mount -t tmpfs -o mode=755 tmpfs /tmp/hsperfdata_root
  ip link set lo up
  ip link add lan type bridge
  ip link add wan type bridge
  ip address add 10.77.0.254/24 dev lan
  ip address add fd77::fe/64 dev lan nodad
  ip address add 10.78.0.254/24 dev wan
  ip link set lan up
  ip link set wan up
  printf '%s\n' '127.0.0.1 localhost' '10.77.0.254 head' >$D/hosts
  seq "$HOSTS" | sed 's/.*/10.77.0.& n&/' >>$D/hosts
  mount --bind $D/hosts /etc/hosts
  cat >$D/on <<'END'
#!/bin/sh
host=$1; shift
[ "$host" = head ] && exec "$@"
exec nsenter --target "$(cat "/run/cluster/$host.pid")" --net --mount --uts -- env -C "$PWD" "$@"
END
  chmod +x $D/on
}

configure_ssh() {
  ssh-keygen -q -t ed25519 -N '' -f $D/host-key
  ssh-keygen -q -t ed25519 -N '' -f $D/user-key
  echo "* $(cat $D/host-key.pub)" >$D/known_hosts
  printf '%s\n' "IdentityFile $D/user-key" 'IdentitiesOnly yes' "UserKnownHostsFile $D/known_hosts" \
    'KexAlgorithms curve25519-sha256' >$D/ssh_config
  mount --bind $D/ssh_config /etc/ssh/ssh_config
  # Keep the real user's keys and settings out of it.
  [[ ! -d ~root/.ssh ]] || mount -t tmpfs -o mode=700 tmpfs ~root/.ssh
  printf '%s\n' "HostKey $D/host-key" "AuthorizedKeysFile $D/user-key.pub" 'StrictModes no' 'PidFile none' \
    'PasswordAuthentication no' "SetEnv HOME=$D/home" >$D/sshd_config
}

configure_slurm() {
  (umask 077 && head -c 1024 /dev/urandom >$D/munge.key)
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=head(10.77.0.254)
AuthType=auth/munge
AuthInfo=socket=$D/munge.sock
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
StateSaveLocation=$D/state
SlurmdSpoolDir=$D/spool-%n
SlurmdPidFile=$D/slurmd-%n.pid
SlurmctldPidFile=$D/slurmctld.pid
SlurmdParameters=config_overrides
ReturnToService=2
SelectType=select/cons_tres
GresTypes=gpu
NodeName=n[1-3] NodeAddr=10.77.0.[1-3] CPUs=2 Gres=gpu:2
PartitionName=all Nodes=ALL Default=YES State=UP OverSubscribe=EXCLUSIVE
END
  # Slurm asks only that a GPU be a device file.
  printf 'Name=gpu File=%s\n' /dev/zero /dev/full >"${SLURM_CONF%/*}/gres.conf"
}

plug() { # host number, its interface, the bridge, its address
  ip link add "n$1-$2" type veth peer name "$2" netns "$(cat "$D/n$1.pid")"
  ip link set "n$1-$2" master "$3" up
  $D/on "n$1" ip address add "$4" dev "$2"
  $D/on "n$1" ip link set "$2" up
}

make_namespaces() {
  local host=n$1
  unshare --net --mount --uts sleep infinity &
  echo $! >"$D/$host.pid"
  until [[ $(readlink /proc/$!/exe) == */sleep ]]; do sleep 0.01; done
  # As Debian's installer does, give the host's own name a loopback address.
  sed "s/.* $host\$/127.0.1.1 $host/" $D/hosts >"$D/$host.hosts"
  $D/on "$host" sh -ec "
    hostname $host
    mount -t tmpfs tmpfs /dev/shm
    mount -t tmpfs tmpfs /run/local
    mount --bind $D/$host.hosts /etc/hosts
    ip link set lo up"
}

start_sshd() {
  $D/on "n$1" "$(command -v sshd)" -f $D/sshd_config -E "$D/n$1-sshd.log"
}

make_host() {
  local host=n$1 wan=$2
  make_namespaces "$1"
  $D/on "$host" sh -ec "
    ip link add pod0 type bridge
    ip address add 192.168.77.1/24 dev pod0
    ip link add pod0-in type veth peer name pod0-out
    ip link set pod0-in master pod0 up
    ip link set pod0-out up
    ip link set pod0 up"
  plug "$1" eth0 lan "10.77.0.$1/24"
  $D/on "$host" ip address add "fd77::$1/64" dev eth0 nodad
  plug "$1" wan0 "$wan" "10.78.0.$1/24"
  start_sshd "$1"
}

# All namespaces share one table of 1,024 learnt neighbours, which 32 hosts would fill. Permanent ones do not count.
make_plain_hosts() {
  local n
  ip link set lan address 02:00:00:00:00:fe
  for n in $(seq "$HOSTS") 254; do
    printf 'neighbour replace 10.77.0.%d lladdr 02:00:00:00:00:%02x dev eth0 nud permanent\n' "$n" "$n"
  done >$D/neighbours
  for n in $(seq "$HOSTS"); do
    make_namespaces "$n"
    plug "$n" eth0 lan "10.77.0.$n/24"
    $D/on "n$n" ip link set eth0 address "$(printf '02:00:00:00:00:%02x' "$n")"
    $D/on "n$n" ip -batch $D/neighbours
    start_sshd "$n"
  done
}

# Not every kernel has netem, so frames cross between two tap devices through VDE's wirefilter.
make_bad_wire() {
  ip link add far type bridge
  ip link set far up
  ip tuntap add near-end mode tap
  ip tuntap add far-end mode tap
  ip link set near-end master wan up
  ip link set far-end master far up
  vde_switch --daemon --hub --tap far-end --sock $D/wire </dev/null >$D/wire.log 2>&1
  until [[ -e $D/wire/ctl ]]; do sleep 0.01; done
  sleep infinity | wirefilter -v $D/wire:tap://near-end -d 5+2 -l 2 >>$D/wire.log 2>&1 &
}

start_slurm() {
  munged -f --key-file=$D/munge.key --socket=$D/munge.sock --pid-file=$D/munge.pid --log-file=$D/munge.log \
    --seed-file=$D/munge.seed
  slurmctld -D -c >$D/slurmctld.log 2>&1 &
  for host in n1 n2 n3; do
    $D/on $host slurmd -D -N $host >$D/$host-slurmd.log 2>&1 &
  done
  until [[ $(sinfo --noheader --states=idle --format=%D 2>/dev/null) == 3 ]]; do
    ((SECONDS < 60)) || { tail $D/*.log; exit 1; }
    sleep 0.2
  done
}

make_head
configure_ssh
if (($# > 0)); then
  make_plain_hosts
else
  configure_slurm
  make_bad_wire
  make_host 1 wan
  make_host 2 wan
  make_host 3 far
  start_slurm
fi
echo ready
read -r || true
