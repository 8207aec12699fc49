/** The id type that DUCC's logger names. */
package org.apache.uima.ducc.common.utils.id;
