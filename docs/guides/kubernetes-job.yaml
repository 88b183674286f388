# A JSHMEM job of three PEs, one in each pod. Put in your image and main class, then:
#
#   kubectl create secret generic jshmem --from-literal=secret="$(openssl rand -hex 32)"
#   kubectl apply -f kubernetes-job.yaml
#   kubectl logs -f -l job-name=jshmem --prefix
#
# Pod 0 is called JOB-0.SERVICE. If you rename the job or the service, change the address below too.
apiVersion: v1
kind: Service
metadata:
  name: jshmem
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    job-name: jshmem
---
apiVersion: batch/v1
kind: Job
metadata:
  name: jshmem
spec:
  completionMode: Indexed
  # These two and JSHMEM_BOOTSTRAP_RENDEZVOUS_SIZE are all the number of PEs.
  completions: 3
  parallelism: 3
  # A failed PE ends the job, so a replacement pod would have nothing to join.
  backoffLimit: 0
  template:
    spec:
      # The service's name. Without it, pods have no names of their own in DNS.
      subdomain: jshmem
      restartPolicy: Never
      # Otherwise the service could add JSHMEM_* variables, which would be taken for settings.
      enableServiceLinks: false
      containers:
        - name: pe
          # It holds JDK 25, the release archive's contents in /opt/jshmem, and your program.
          image: your-image
          command:
            - sh
            - -ec
            - |
              /opt/jshmem/bin/jshmem jvm-options --pes-per-host 1 -cp /opt/app.jar > /tmp/pe.options
              exec java @/tmp/pe.options Main
          env:
            - name: JSHMEM_BOOTSTRAP_RENDEZVOUS_SIZE
              value: "3"
            - name: JSHMEM_BOOTSTRAP_RENDEZVOUS_ADDRESS
              value: jshmem-0.jshmem:7000
            - name: JSHMEM_JOB_SECRET
              valueFrom:
                secretKeyRef:
                  name: jshmem
                  key: secret
          resources:
            limits:
              cpu: "2"
              # For the Java heap and the symmetric heap together.
              memory: 4Gi
          volumeMounts:
            - name: shm
              mountPath: /dev/shm
      volumes:
        # The symmetric heap lives in /dev/shm, which is otherwise 64 MiB.
        - name: shm
          emptyDir:
            medium: Memory
