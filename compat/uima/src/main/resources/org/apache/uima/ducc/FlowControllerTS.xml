<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>Work item</name>
  <types>
    <typeDescription>
      <name>org.apache.uima.ducc.Workitem</name>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription><name>sendToLast</name><rangeTypeName>uima.cas.Boolean</rangeTypeName></featureDescription>
        <featureDescription><name>sendToAll</name><rangeTypeName>uima.cas.Boolean</rangeTypeName></featureDescription>
        <featureDescription><name>lastBlock</name><rangeTypeName>uima.cas.Boolean</rangeTypeName></featureDescription>
        <featureDescription><name>inputspec</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>outputspec</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>encoding</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>language</name><rangeTypeName>uima.cas.String</rangeTypeName></featureDescription>
        <featureDescription><name>bytelength</name><rangeTypeName>uima.cas.Integer</rangeTypeName></featureDescription>
        <featureDescription><name>blockindex</name><rangeTypeName>uima.cas.Integer</rangeTypeName></featureDescription>
        <featureDescription><name>blocksize</name><rangeTypeName>uima.cas.Integer</rangeTypeName></featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
