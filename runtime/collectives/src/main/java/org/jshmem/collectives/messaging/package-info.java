/** What algorithms are written on: ordered messages over one-sided operations, mapped neighbours, and scratch space. */
@NullMarked
package org.jshmem.collectives.messaging;

import org.jspecify.annotations.NullMarked;
