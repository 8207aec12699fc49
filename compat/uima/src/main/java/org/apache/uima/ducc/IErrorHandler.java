package org.apache.uima.ducc;

import org.jspecify.annotations.Nullable;

/** Decides what follows when an item fails. A job has one, which runs beside its collection reader. */
public interface IErrorHandler {
    /** Gets {@code driver_exception_handler_arguments}, or null. */
    void initialize(@Nullable String initializationData);

    /** {@code serializedCAS} is the item as XMI, and {@code exception} is an {@link Exception}. */
    IErrorHandlerDirective handle(String serializedCAS, Object exception);
}
