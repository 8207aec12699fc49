<?xml version="1.0" encoding="UTF-8"?>
<collectionReaderDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.java</frameworkImplementation>
  <implementationName>org.apache.uima.examples.cpe.FileSystemCollectionReader</implementationName>
  <processingResourceMetaData>
    <name>Reader</name>
    <configurationParameters>
      <configurationParameter><name>InputDirectory</name><type>String</type></configurationParameter>
      <configurationParameter><name>Encoding</name><type>String</type></configurationParameter>
      <configurationParameter><name>Language</name><type>String</type></configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair><name>InputDirectory</name><value><string>documents</string></value></nameValuePair>
      <nameValuePair><name>Encoding</name><value><string>UTF-8</string></value></nameValuePair>
      <nameValuePair><name>Language</name><value><string>en</string></value></nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports><import name="org.apache.uima.examples.SourceDocumentInformation"/></imports>
    </typeSystemDescription>
  </processingResourceMetaData>
</collectionReaderDescription>
