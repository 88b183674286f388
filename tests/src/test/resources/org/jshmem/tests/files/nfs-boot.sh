# Runs in the guest of NfsTest: starts the NFS server, mounts it four times, and runs each program of /share/programs.
set -ef
export PATH=/usr/bin:/usr/sbin:/opt/bin LD_LIBRARY_PATH=/opt/lib
printf 'root:x:0:0::/:/bin/sh\n_rpc:x:9:9::/:/bin/false\n' >/etc/passwd
printf '127.0.0.1 localhost guest\n' >/etc/hosts
printf 'tcp 6 TCP\nudp 17 UDP\n' >/etc/protocols
printf 'sunrpc 111/tcp portmapper\nsunrpc 111/udp portmapper\nnfs 2049/tcp\n' >/etc/services
printf 'udp tpi_clts v inet udp - -\ntcp tpi_cots_ord v inet tcp - -\nlocal tpi_cots_ord - loopback - - -\n' >/etc/netconfig
touch /var/lib/nfs/etab /var/lib/nfs/rmtab /etc/exports
ln -s /run /var/run
mkdir /run/rpcbind

rpcbind
/usr/bin/mount -t nfsd nfsd /proc/fs/nfsd
exportfs -i -o rw,fsid=0,no_root_squash,insecure,no_subtree_check 127.0.0.1:/srv
rpc.mountd -p 20048
rpc.nfsd --grace-time 10 4
echo Y >/proc/fs/nfsd/v4_end_grace || true

# With nosharecache each mount has caches of its own, as a host has. All other options are the defaults.
for host in 0 1; do
    mkdir -p /v3/$host /v4/$host
    /usr/bin/mount -i -t nfs -o vers=3,nosharecache,nolock,addr=127.0.0.1,mountport=20048,mountproto=tcp 127.0.0.1:/srv /v3/$host
    /usr/bin/mount -i -t nfs4 -o vers=4.2,nosharecache,addr=127.0.0.1,clientaddr=127.0.0.1 127.0.0.1:/ /v4/$host
done

for program in $(cat /share/programs); do
    status=0
    /jdk/bin/java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xmx256m -Dshmem_pes=2 \
        -cp '/share/lib/*' "$program" /v3 /v4 >"/share/$program.out" 2>&1 || status=$?
    echo $status >"/share/$program.status"
done
