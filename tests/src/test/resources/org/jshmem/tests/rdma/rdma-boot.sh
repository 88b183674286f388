# Runs in the guest of SoftwareRdmaTest: makes a software RDMA device on a dummy interface, and runs three jobs on it.
set -ef
export PATH=/usr/bin:/usr/sbin:/opt/bin
printf 'root:x:0:0::/:/bin/sh\n' >/etc/passwd
printf '127.0.0.1 localhost guest\n' >/etc/hosts
mkdir /etc/libibverbs.d /etc/alternatives
echo 'driver rxe' >/etc/libibverbs.d/rxe.driver
# Debian's libfabric needs this library, and finds it through a link in /etc.
find /usr/lib/libpsm1 -type f -exec ln -sf {} /etc/alternatives/libpsm_infinipath.so.1 ';' || true
/usr/bin/ip link add rdma0 type dummy
/usr/bin/ip address add 192.0.2.1/24 dev rdma0
/usr/bin/ip link set rdma0 up
/usr/bin/rdma link add rxe0 type rxe netdev rdma0

# step NAME LIMIT COMMAND...: the limit is that of 'ulimit -l', which binds root only without the capability to lock.
step() {
    name=$1 limit=$2 status=0
    shift 2
    (ulimit -l "$limit" && exec /usr/bin/setpriv --bounding-set -ipc_lock /usr/bin/timeout 420 "$@") \
        >"/share/$name.out" 2>&1 </dev/null || status=$?
    echo $status >"/share/$name.status"
    echo "$name ended after $(cut -d ' ' -f 1 /proc/uptime) s"
}

mkdir /tmp/job
java="/jdk/bin/java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx256m -XX:+UnlockDiagnosticVMOptions
    -XX:-BytecodeVerificationRemote --enable-native-access=ALL-UNNAMED -cp /share/lib/* -Dspml=ofi -Dspml_base_verbose=1
    -Dspml_tcp_connect_timeout=0"
step transfers unlimited $java -Dshmem_pes=3 org.jshmem.tests.rdma.TransfersProgram
step starved 6144 $java -Dshmem_pes=2 org.jshmem.tests.rdma.TransfersProgram

# The limit is for each process, and only a process can be killed.
for rank in 0 1; do
    step limited-$rank 8192 $java -Dbootstrap_rendezvous_dir=/tmp/job -Dbootstrap_rendezvous_size=2 \
        -Dbootstrap_rendezvous_rank=$rank -Dbootstrap_join_timeout=10m org.jshmem.tests.rdma.KilledPeerProgram 32 &
done
wait
