Attribute VB_Name = "Host"
' Where Excel and LibreOffice differ. LibreOffice runs the lines inside every #If, and Excel skips these.
Option Explicit
Option Private Module

Public Const ESC_PRESSED As Long = 18 ' The number of the error that Esc raises.

Private mTimers As Long
Private mHasKeys As Boolean

Public Function IsLibreOffice() As Boolean
    IsLibreOffice = False
    #If LibreOffice Then
        IsLibreOffice = True
    #End If
End Function

' This workbook. The bare word ThisWorkbook loses its meaning once LibreOffice has saved the file.
Public Function Book() As Object
    Set Book = Application.ThisWorkbook
End Function

' Returns a list of rows, each a list of the cells' values or of their formulas. Both lists count from 0.
' LibreOffice's own calls for reading and writing cells are over twenty times as fast as its Range.Value.
Public Function RowsOf(ByVal target As Object, ByVal wantsFormulas As Boolean) As Variant
    Dim found As Variant, contents() As Variant, values() As Variant, r As Long, c As Long

    If IsLibreOffice() Then
        If wantsFormulas Then
            RowsOf = target.CellRange.getFormulaArray()
        Else
            RowsOf = target.CellRange.getDataArray()
        End If
        Exit Function
    End If
    If wantsFormulas Then
        found = target.Formula
    Else
        found = target.Value2
    End If
    If Not IsArray(found) Then ' It is a single cell.
        RowsOf = Array(Array(found))
        Exit Function
    End If
    ReDim contents(0 To UBound(found, 1) - 1)
    For r = 1 To UBound(found, 1)
        ReDim values(0 To UBound(found, 2) - 1)
        For c = 1 To UBound(found, 2)
            values(c - 1) = found(r, c)
        Next c
        contents(r - 1) = values
    Next r
    RowsOf = contents
End Function

Public Sub PutValues(ByVal target As Object, ByRef values As Variant)
    If IsLibreOffice() Then
        target.CellRange.setDataArray values
    Else
        target.Value = values
    End If
End Sub

' Under a filter, Excel writes only to the cells that show, which would scramble the board.
Public Function IsFiltered(ByVal target As Object) As Boolean
    Dim r As Long, c As Long

    If IsLibreOffice() Then Exit Function
    If Not target.Worksheet.FilterMode Then Exit Function
    For r = 1 To target.Rows.Count
        If target.Rows(r).EntireRow.Hidden Then IsFiltered = True
    Next r
    For c = 1 To target.Columns.Count
        If target.Columns(c).EntireColumn.Hidden Then IsFiltered = True
    Next c
End Function

' Whether the cells of a sheet's name have been deleted. LibreOffice's RefersTo would still give their old address.
Public Function HasLostItsCells(ByVal target As Object, ByVal title As String) As Boolean
    Dim reference As String

    If IsLibreOffice() Then
        reference = target.Range("A1").CellRange.Spreadsheet.NamedRanges.getByName(title).Content
    Else
        reference = NameText(target, title)
    End If
    HasLostItsCells = (InStr(reference, "#REF!") > 0)
End Function

' Gives a worksheet a defined name of its own.
Public Sub DefineName(ByVal target As Object, ByVal title As String, ByVal reference As String)
    Dim corner As Object

    If Not IsLibreOffice() Then
        target.Names.Add title, reference
        Exit Sub
    End If
    Set corner = target.Range("A1").CellRange.getCellByPosition(0, 0)
    If NameText(target, title) = "" Then corner.Spreadsheet.NamedRanges.addNewByName title, "0", corner.CellAddress, 0
    target.Names(title).RefersTo = reference
End Sub

' Returns the time in seconds. VBA's Timer counts only whole seconds on a Mac and in LibreOffice.
Public Function ClockSeconds() As Double
    #If LibreOffice Then
        ClockSeconds = GetSystemTicks() / 1000
        Exit Function
    #End If
    ClockSeconds = Timer
    #If Mac Then
        On Error Resume Next
        ClockSeconds = (CDbl(Application.Evaluate("NOW()")) - CDbl(Date)) * 86400
        If Err.Number = ESC_PRESSED Then StopAnimation
    #End If
End Function

' Clicks and keys wait for the macro, and Esc does not break into it, so a board is never half written.
Public Sub HoldInput()
    #If LibreOffice Then
        EnableReschedule False
    #End If
    Application.EnableCancelKey = xlDisabled
End Sub

Public Sub CatchEsc()
    On Error Resume Next ' Excel may refuse while a cell is being edited.
    Application.EnableCancelKey = xlErrorHandler
    If Err.Number = ESC_PRESSED Then StopAnimation
End Sub

' Sets LibreOffice's timer, which measures from the last whole second. A moment is always left to draw the screen.
Public Sub RunSoon(ByVal macroName As String, ByVal seconds As Double)
    If seconds < 0.004 Then seconds = 0.004
    If seconds > 0.25 Then seconds = 0.25
    mTimers = (mTimers + 1) Mod 100 ' A timer with the very same time would replace the one that is running.
    seconds = Int(CDbl(Now) * 86400 + 0.001) + seconds + mTimers / 200000
    Application.OnTime seconds / 86400, InThisWorkbook(macroName)
End Sub

' Returns the macro's full name, by which it is found while another workbook is in front.
' LibreOffice cannot find a workbook with an apostrophe or the like in its name, and is then given the short one.
Private Function InThisWorkbook(ByVal macroName As String) As String
    Dim prefix As String

    prefix = "'" & Replace(Book().Name, "'", "''") & "'!"
    InThisWorkbook = macroName
    On Error GoTo NotFound
    If IsLibreOffice() Then Application.Run prefix & "IsLibreOffice"
    InThisWorkbook = prefix & macroName
NotFound:
End Function

' LibreOffice drops the shortcuts when it saves the workbook. The first button that is pressed brings them back.
Public Sub RestoreKeys()
    If mHasKeys Or Not IsLibreOffice() Then Exit Sub
    mHasKeys = True
    BindKey "^+n", "LifeKeyStep"
    BindKey "^+m", "LifeKeyRun"
    BindKey "^+j", "LifeKeyBack"
    BindKey "^+k", "LifeKeyToggle"
End Sub

' Binds a key to a macro, and returns whether that worked. With no macro, the key gets its usual meaning back.
Public Function BindKey(ByVal keyCode As String, ByVal macroName As String) As Boolean
    On Error GoTo Refused ' Excel refuses while another workbook is in Protected View.
    If macroName = "" Then
        Application.OnKey keyCode
    ElseIf IsLibreOffice() Then
        Application.OnKey keyCode, macroName
    Else
        Application.OnKey keyCode, InThisWorkbook(macroName)
    End If
    BindKey = True
Refused:
End Function
