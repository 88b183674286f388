/** Files under hard conditions: NFS, full disks, limited file systems and small Java heaps. */
package org.jshmem.tests.files;
