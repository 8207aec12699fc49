/**
 * The committed services and their views, for threads other than the writer. Start with {@link
 * pintail.servicesmanager.publication.ServiceCatalog}.
 */
package pintail.servicesmanager.publication;
