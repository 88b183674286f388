# Runs in the guest of SoftwareRdmaTest: makes a software RDMA device on a dummy interface, and runs three jobs on it.
set -ef
export PATH=/usr/bin:/usr/sbin:/opt/bin JAVA_HOME=/jdk HOME=/tmp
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
    (ulimit -l "$limit" && exec /usr/bin/setpriv --bounding-set -ipc_lock /usr/bin/timeout 280 "$@") \
        >"/share/$name.out" 2>&1 </dev/null || status=$?
    echo $status >"/share/$name.status"
    echo "$name ended after $(cut -d ' ' -f 1 /proc/uptime) s"
}

threads="/jdk/bin/java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx256m
    --enable-native-access=ALL-UNNAMED -cp /share/lib/* -Dspml=ofi"
step transfers unlimited $threads -Dshmem_pes=3 -Dspml_base_verbose=1 org.jshmem.tests.rdma.TransfersProgram
step starved 6144 $threads -Dshmem_pes=2 org.jshmem.tests.rdma.TransfersProgram

export JSHMEM_CLASSPATH='/share/lib/*'
step limited 8192 /share/jshmem run -n 2 -Dspml=ofi -Dplm_timeout=0 -Dbootstrap_host_timeout=0 \
    -J-XX:TieredStopAtLevel=1 -J-Xmx128m -cp '/share/lib/*' org.jshmem.tests.rdma.KilledPeerProgram 32
